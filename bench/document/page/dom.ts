type Child = Node | string | undefined | false

/** Strings become text nodes. Nothing on this page is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  children: readonly Child[] = [],
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value)
  for (const child of children) if (child) made.append(child)
  return made
}

export function button(label: string, onClick: () => void, attributes: Record<string, string> = {}): HTMLButtonElement {
  const made = element('button', { type: 'button', ...attributes }, [label])
  made.addEventListener('click', onClick)
  return made
}

export function badge(label: string): HTMLElement | undefined {
  return label ? element('span', { class: 'badge' }, [label]) : undefined
}

export function headerRow(names: readonly string[]): HTMLElement {
  return element('thead', {}, [
    element(
      'tr',
      {},
      names.map((name) => element('th', { scope: 'col' }, [name])),
    ),
  ])
}
