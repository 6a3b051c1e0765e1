export { feed } from './feed.svelte.ts';
export { pickFile, readText, saveFile } from './files.ts';
export { api, HttpError, jsonFaultText, path, reasonOf, request, withQuery } from './http.ts';
export { resource } from './resource.svelte.ts';
export { href, navigate, rememberQuery, route } from './router.ts';
export { session } from './session.svelte.ts';
