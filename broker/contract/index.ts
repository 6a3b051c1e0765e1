/*
 * Routes under /api/warren. Names are percent-encoded, and the default exchange is `amq.default`.
 *
 * WS     feed/VHOST                    FeedMessage frames. `?role=watcher` does not count as an open studio
 * GET    snapshot/VHOST                Snapshot
 * POST   explain/VHOST/EXCHANGE        explainSchema → Explanation
 * GET    messages/VHOST                messageQuerySchema → MessagePage
 * GET    messages/VHOST/export         messageQuerySchema → a MessageStory on each line
 * GET    messages/VHOST/ID             MessageDetail
 * POST   messages/VHOST/ID/republish   republishSchema → { id, routed }
 * GET    trace/VHOST                   traceQuerySchema → a TraceLine on each line, until the reader leaves
 * GET    queues/VHOST/QUEUE/messages   browseQuerySchema → BrowsePage
 * POST   queues/VHOST/QUEUE/move       moveSchema → { moved }
 * GET    delayed/VHOST/EXCHANGE        browseQuerySchema → BrowsePage
 * PUT    pause/VHOST                   DELETE resumes
 * POST   step/VHOST                    { delivered: boolean }
 * POST   watches/VHOST                 watchSchema → Watch. DELETE watches/VHOST/ID ends it
 * GET    allowed/VHOST/USER            Allowed[], for administrators
 * GET    findings                      Finding[], of one vhost with `?vhost=`. DELETE findings/ID dismisses one
 * PUT    findings/ID/mute              DELETE unmutes
 * POST   findings/ID/fix
 * GET    readiness/VHOST               Readiness
 * GET    wire/VHOST                    WireConnection[]
 * GET    wire/VHOST/CLIENT             WireLog
 * GET    faults                        VhostFaults[]
 * GET    faults/VHOST                  Faults. PATCH sets some, DELETE clears all
 * POST   faults/VHOST/cut              cutSchema
 * POST   faults/VHOST/cancel           cancelSchema
 * GET    faults/VHOST/restart          RestartPreview. POST with restartSchema restarts
 */
export * from './values.ts';
export type * from './denial.ts';
export * from './edit-losses.ts';
export * from './edits.ts';
export type * from './events.ts';
export * from './explanation.ts';
export * from './faults.ts';
export type * from './coach/findings.ts';
export * from './messages.ts';
export * from './past.ts';
export * from './request.ts';
export * from './state.ts';
export * from './topology.ts';
export type * from './wire.ts';
export * from './host.ts';
export * from './coach/finding-text.ts';
export * from './management/resources.ts';
export * from './management/requests.ts';
export * from './management/arguments.ts';
export * from './management/import.ts';
export * from './management/takeaway.ts';
export * from './remote.ts';
export * from './words/remote.ts';
export * from './endpoint.ts';
