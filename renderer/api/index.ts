export { api, download, load, loadColumns, loadPage, openStream, type Url, urlOf } from './client.ts';
export { feed } from './feed.svelte.ts';
export { pickFile, readText, saveFile } from './files.ts';
export { chunksOf, HttpError, jsonFaultText, reasonOf, request } from './http.ts';
export { resource, type Resource } from './resource.svelte.ts';
export { href, navigate, type Query, rememberQuery, route, withQuery } from './router.ts';
export { session } from './session.svelte.ts';
export { credentials } from './credentials.svelte.ts';
export { type Archive, ATTACHED, LOCAL, rewound, type Source } from './source.ts';
