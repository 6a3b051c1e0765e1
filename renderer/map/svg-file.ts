const PAINT = ['fill', 'stroke', 'stroke-width', 'stroke-dasharray', 'font-size', 'font-weight', 'text-anchor'];
const PAGE_ONLY = ['class', 'style', 'role', 'tabindex', 'aria-label'];

/** Copies a picture of the page with its colours and fonts written in, so that it looks the same by itself. */
export function svgFile(picture: SVGSVGElement): string {
  const copy = picture.cloneNode(true) as SVGSVGElement;
  const originals = [picture, ...picture.querySelectorAll('*')];
  for (const [place, element] of [copy, ...copy.querySelectorAll('*')].entries()) {
    const style = getComputedStyle(originals[place] ?? element);
    for (const name of PAGE_ONLY) element.removeAttribute(name);
    if (element.matches('path, rect, text'))
      for (const name of PAINT) element.setAttribute(name, style.getPropertyValue(name));
  }
  const { width, height } = picture.viewBox.baseVal;
  copy.setAttribute('width', String(width));
  copy.setAttribute('height', String(height));
  copy.setAttribute('font-family', `Inter, ${getComputedStyle(picture).fontFamily}`);
  return new XMLSerializer().serializeToString(copy);
}
