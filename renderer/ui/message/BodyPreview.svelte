<script lang="ts">
  import type { DecodeRequest, MessageContent } from '#broker/contract';
  import { api, resource } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { decodeRequest } from './body-views.ts';

  /** Gives the start of a body for a row of a table, decoded if it is compressed or binary. */
  interface Props {
    content: MessageContent;
  }

  const { content }: Props = $props();

  const MOST_CHARACTERS = 100;

  const { body } = $derived(content);
  const isText = $derived(body.encoding === 'utf8' && !/[^\P{Cc}\t\n\r]/u.test(body.data.slice(0, MOST_CHARACTERS)));
  /** It is text, so that a message which is read again and is the same is not decoded again. */
  const question = $derived(isText ? undefined : JSON.stringify(decodeRequest(content)));
  const answer = resource(async () => {
    const asked = question;
    if (asked === undefined) return undefined;
    const { text, value } = await api('POST /warren/decode', { body: JSON.parse(asked) as DecodeRequest });
    return { asked, text: text ?? (typeof value === 'string' || value === undefined ? value : JSON.stringify(value)) };
  });
  const text = $derived(isText ? body.data : answer.value?.asked === question ? answer.value?.text : undefined);
</script>

{text?.slice(0, MOST_CHARACTERS) || t('messages.bytes', { count: body.size })}
