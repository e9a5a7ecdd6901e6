// While replaying: where to let go of a dragged item, and whether it has ended there.

/**
 * The two boxes that are siblings, of which one holds the element and the other the destination.
 * @param {Element} element
 * @param {Element} to
 */
function siblingsHolding(element, to) {
  const item = ancestorsOf(element).find((at) => at.parentElement?.contains(to));
  return [item, ancestorsOf(to).find((at) => at.parentElement === item?.parentElement)];
}

/**
 * A point near the start or the end of an item, along the way that its list runs.
 * @param {Element} item
 * @param {number} share
 */
function pointAlong(item, share) {
  const box = item.getBoundingClientRect();
  const other = (
    shownSibling(item, "nextElementSibling") ?? shownSibling(item, "previousElementSibling")
  )?.getBoundingClientRect();
  const runsAcross = other !== undefined && Math.abs(other.top - box.top) < box.height / 2;
  return { x: box.x + box.width * (runsAcross ? share : 0.5), y: box.y + box.height * (runsAcross ? 0.5 : share) };
}

Object.assign(api, {
  /**
   * @param {string} handle
   * @param {{to: string, side: string}} destination
   */
  isPlaced(handle, { to, side }) {
    const [element, other] = [elementOf(handle), elementOf(to)];
    if (side === "into") return other.contains(element);
    const [item, neighbour] = siblingsHolding(element, other);
    const direction = side === "after" ? "previousElementSibling" : "nextElementSibling";
    return item === listItemOf(element) && shownSibling(item, direction) === neighbour;
  },
  /**
   * Lists make room under the pointer. An item that comes from above lands after the one that it is held over, and any
   * other before it, so the point is on whichever neighbour of the gap gives the wanted place.
   * @param {string} handle
   * @param {{to: string, side: string}} destination
   */
  dropPoint(handle, { to, side }) {
    const [item, other] = [listItemOf(elementOf(handle)), elementOf(to)];
    if (side === "onto" || (side === "into" && !other.lastElementChild)) return pointAlong(other, 0.5);
    const neighbour = side === "into" ? (other.lastElementChild ?? other) : listItemOf(other);
    const above = side === "before" ? shownSibling(neighbour, "previousElementSibling") : neighbour;
    const below = side === "before" ? neighbour : shownSibling(neighbour, "nextElementSibling");
    const comesFromAbove =
      item.parentElement === neighbour.parentElement &&
      (item.compareDocumentPosition(neighbour) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
    return above && (comesFromAbove || !below) ? pointAlong(above, 0.8) : pointAlong(below ?? neighbour, 0.2);
  },
});
