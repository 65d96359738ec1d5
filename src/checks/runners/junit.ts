import { XMLParser } from "fast-xml-parser";
import { isRecord } from "../../text/json.ts";
import type { ReportedTest } from "../test-results.ts";

type Element = Record<string, unknown>;

const children = (element: Element, tag: string): Element[] => {
  const found = element[tag];
  return Array.isArray(found) ? found.filter(isRecord) : [];
};

function textOf(element: Element | undefined, key: string): string {
  const value = element?.[key];
  return typeof value === "string" ? value : "";
}

function readCase(element: Element, suites: readonly string[]): ReportedTest {
  const [[failure], [error]] = [children(element, "failure"), children(element, "error")];
  const fault = failure ?? error;
  const isSkipped = children(element, "skipped").length > 0;
  // Node.js gives every test the class "test", and tells the groups by nesting.
  const className = textOf(element, "@classname");
  const groups = className && className !== "test" ? [className] : suites;
  const [body, summary] = [textOf(fault, "#text"), textOf(fault, "@message")];
  return {
    name: [...groups, textOf(element, "@name")].filter(Boolean).join(" > "),
    file: textOf(element, "@file") || undefined,
    line: Number(textOf(element, "@line")) || undefined,
    status: isSkipped ? "skipped" : fault ? "failed" : "passed",
    message: (body.split("\n", 1)[0]?.includes(summary.split("\n", 1)[0] ?? "") ? body : `${summary}\n${body}`)
      // The frames of the JDK and of the test framework.
      .replace(/^\s*at (app\/\/)?(java|jdk|sun|org\.junit|org\.gradle|org\.apache\.maven)[./].*$/gm, ""),
    failure: /Assertion|Comparison/.test(textOf(fault, "@type")) ? "assertion" : undefined,
  };
}

function readSuite(element: Element, suites: readonly string[]): ReportedTest[] {
  return [
    ...children(element, "testcase").map((each) => readCase(each, suites)),
    ...children(element, "testsuites").flatMap((each) => readSuite(each, suites)),
    ...children(element, "testsuite").flatMap((each) => readSuite(each, [...suites, textOf(each, "@name")])),
  ];
}

/** Undefined for a file that is no whole JUnit report. */
export function readJUnit(xml: string): ReportedTest[] | undefined {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    alwaysCreateTextNode: true,
    parseTagValue: false,
    htmlEntities: true,
    stopNodes: ["*.system-out", "*.system-err"],
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  try {
    const root: unknown = parser.parse(xml.trimStart(), true);
    return isRecord(root) && (root.testsuites || root.testsuite) ? readSuite(root, []) : undefined;
  } catch {
    return undefined;
  }
}
