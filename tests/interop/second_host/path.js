// The Core subset of FHIRPath.
import { children, isA, isResourceType, slots, structure } from "./elements.js";
import { Decimal } from "./json.js";

export class PatchError extends Error {}
export class BeyondCore extends PatchError {}

const ESCAPES = { f: "\f", n: "\n", r: "\r", t: "\t" };
const unescape = (text) =>
  text.replace(/\\(u[0-9a-fA-F]{4}|.)/g, (_, code) => (code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code)));

/** A path as steps, each of which has a `name`, an `index`, a `type` or the conditions of a `where`. */
export function parsePath(text) {
  const tokens = text.match(/'(?:[^'\\]|\\.)*'|`\w+`|\$?[A-Za-z_]\w*|-?\d+(?:\.\d+)?|\S/g) ?? [];
  const take = (...wanted) => wanted.every((token, at) => tokens[at] === token) && tokens.splice(0, wanted.length);
  const expect = (pattern) => {
    if (!pattern.test(tokens[0] ?? "")) throw new BeyondCore(`The path ${text} is outside the Core subset.`);
    return tokens.shift();
  };
  const name = () => expect(/^`?[A-Za-z_]/).replaceAll("`", "");
  const closed = (step, bracket = /^\)$/) => expect(bracket) && step;
  function steps(inOperand) {
    const found = [];
    for (;;) {
      if (take(".", "ofType", "(")) found.push(closed({ type: name() }));
      else if (!inOperand && take(".", "where", "(")) found.push(closed({ where: conditions() }));
      else if (!inOperand && take("[")) found.push(closed({ index: Number(expect(/^\d+$/)) }, /^]$/));
      else if (tokens[2] !== "(" && take(".")) found.push({ name: name() });
      else return found;
    }
  }
  function conditions() {
    const operand = [...(take("$this") ? [] : [{ name: name() }]), ...steps(true)];
    const test = take(".", "exists", "(", ")") ? (nodes) => nodes.length > 0
      : take(".", "empty", "(", ")") ? (nodes) => nodes.length === 0
      : expect(/^=$/) && equals(expect(/^('.|-?\d|true$|false$)/s));
    return [{ operand, test }, ...(take("and") ? conditions() : [])];
  }
  const path = [{ type: name() }, ...steps(false)];
  expect(/^$/);
  return path;
}

const byValue = (number) => (/e/i.test(number) ? String(Number(number)) : number).replace(/(\.\d*?)0+$/, "$1").replace(/\.$/, "");

const equals = (literal) => ([node, other]) => {
  if (!node || other) return false;
  if (literal[0] === "'") return !/^(date|time|instant)/.test(node.type) && node.value === unescape(literal.slice(1, -1));
  return node.value instanceof Decimal ? byValue(node.value.text) === byValue(literal) : node.type === "boolean" && `${node.value}` === literal;
};

export const select = (steps, start) =>
  steps.reduce((nodes, { name, index, type, where }) => {
    if (name) return nodes.flatMap((node) => children(node, name));
    if (type) return nodes.filter((node) => isA(node.type, type));
    if (where) return nodes.filter((node) => where.every(({ operand, test }) => test(select(operand, [node]))));
    return nodes.slice(index, index + 1);
  }, start);

/** The kinds of node that a path can select. Inside a resource of unknown type, that is any. */
export const selectable = (steps, start) =>
  steps.reduce((kinds, { name, type, where }) => {
    if (kinds.some((kind) => kind.type === "Resource")) return isResourceType(type) ? [{ type }] : kinds;
    where?.forEach(({ operand }) => selectable(operand, kinds));
    if (name) kinds = kinds.flatMap(slots).filter((slot) => slot.name === name).map((slot) => ({ type: slot.type, slot }));
    if (type) kinds = kinds.filter((kind) => structure(type) && isA(kind.type, type));
    if (!kinds.length) throw new PatchError(`The path names ${name ?? type}, which cannot be there.`);
    return kinds;
  }, start);
