<script lang="ts">
  import type { DestinationKind } from '#broker/contract';
  import { api, href, loadColumns, resource, route, session, type Url, urlOf } from '../api/index.ts';
  import { isBuiltInExchange } from '../canvas/graph/graph.ts';
  import { preferences, t } from '../i18n/index.ts';
  import {
    bindingHref,
    bindingLabel,
    channelLabel,
    consumerHref,
    grantHref,
    grantLabel,
    manageHref,
    objectHref,
  } from '../manage/links.ts';
  import { SECTION_GROUPS, sectionsFor, type SectionGroup } from '../manage/sections.ts';
  import type { Grant } from '../manage/users/grant.ts';
  import { Finder, type MenuItem } from '../ui/index.ts';
  import { PAGES } from './pages.ts';

  interface Props {
    onclose: () => void;
  }

  type Named = { name: string; vhost: string };

  const { onclose }: Props = $props();

  // Someone at work in Manage stays there.
  const isManaging = route.segments[0] === 'manage';

  function link(label: string, hints: string[], address: string): MenuItem {
    return { label, hint: hints.join(' · '), run: () => location.assign(address) };
  }

  /** Each list loads by itself, so one that is slow, or not this user's to see, holds up no other. */
  function listed<Row>(loadRows: () => Promise<Row[]>, toItem: (row: Row) => MenuItem | []): () => MenuItem[] {
    const items = resource(async () => (await loadRows()).flatMap(toItem));
    return () => items.value ?? [];
  }

  function listedBy<Row, Name extends keyof Row & string>(
    url: Url<Row[]>,
    columns: Name[],
    toItem: (row: Pick<Row, Name>) => MenuItem | [],
  ): () => MenuItem[] {
    return listed(() => loadColumns(url, columns), toItem);
  }

  function objects(kind: DestinationKind): () => MenuItem[] {
    return listedBy<Named, keyof Named>(urlOf(`GET /${kind}s`), ['name', 'vhost'], ({ name, vhost }) => {
      // The canvas hides the broker's own exchanges until they are used.
      const isDrawn = kind === 'queue' || !isBuiltInExchange(name);
      const address = isDrawn && !isManaging ? href(['live', vhost], { [kind]: name }) : objectHref(kind, vhost, name);
      return name === '' ? [] : link(name, [t(`live.kinds.${kind}`), vhost], address);
    });
  }

  function grants(list: 'permissions' | 'topic-permissions'): () => MenuItem[] {
    return listed<Grant>(
      () => api(`GET /${list}`),
      (grant) => link(grantLabel(grant), [t('app.palette.permission')], grantHref(grant)),
    );
  }

  const lists = [
    objects('queue'),
    objects('exchange'),
    listed(
      () => api('GET /warren/lessons', { query: { language: preferences.activeLanguage } }),
      ({ id, title }) => link(title, [t('app.palette.lesson')], href(['learn', id])),
    ),
    listedBy(urlOf('GET /connections'), ['name', 'vhost', 'client_name'], ({ name, vhost, client_name }) =>
      link(client_name, [t('app.palette.connection'), vhost], manageHref('connections', name)),
    ),
    listedBy(urlOf('GET /channels'), ['name', 'vhost', 'client_name', 'number'], (channel) =>
      link(channelLabel(channel), [t('app.palette.channel'), channel.vhost], manageHref('channels', channel.name)),
    ),
    listedBy(urlOf('GET /consumers'), ['consumer_tag', 'queue', 'channel_details'], (consumer) =>
      link(
        `${consumer.queue.name} → ${consumer.channel_details.client_name} (${consumer.consumer_tag})`,
        [t('live.kinds.consumer'), consumer.queue.vhost],
        consumerHref(consumer),
      ),
    ),
    listedBy(urlOf('GET /users'), ['name'], ({ name }) =>
      link(name, [t('app.palette.user')], manageHref('users', name)),
    ),
    listedBy(urlOf('GET /policies'), ['name', 'vhost'], ({ name, vhost }) =>
      link(name, [t('app.palette.policy'), vhost], manageHref('policies', vhost, name)),
    ),
    grants('permissions'),
    grants('topic-permissions'),
    listed(
      () => api('GET /bindings'),
      (binding) =>
        binding.source === ''
          ? []
          : link(bindingLabel(binding), [t('app.palette.binding'), binding.vhost], bindingHref(binding)),
    ),
  ];

  const items = $derived([
    ...PAGES.map(({ id, icon, perVhost }) => ({
      ...link(t(`app.pages.${id}`), [t('app.palette.page')], href(perVhost ? [id, session.vhost] : [id])),
      icon,
    })),
    ...session.vhosts.map((name) =>
      link(
        name,
        [t('app.vhost')],
        isManaging && session.isAdministrator ? manageHref('vhosts', name) : href(['live', name]),
      ),
    ),
    ...lists.flatMap((list) => list()),
    ...(Object.keys(SECTION_GROUPS) as SectionGroup[])
      .flatMap((group) => sectionsFor(group, session.isAdministrator))
      .map((section) => link(t(`manage.section.${section}`), [t('app.pages.manage')], manageHref(section))),
  ]);
</script>

<Finder title={t('app.palette.open')} {items} {onclose} />
