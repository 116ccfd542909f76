agent-1:
  title: A tool proposes
  actors: [mcp-server]
  sentence: >-
    An MCP server's write tool SHALL NOT change the chart before a person has approved. In gated
    mode it SHALL NOT write to the Store at all before then.
  reason: A write that is undone later has still been seen by every subscriber and every reader.

agent-2:
  title: The question shows the write
  actors: [mcp-server]
  sentence: >-
    The question SHALL show every value that would be written, apart from what the Store assigns
    and labels of provenance, and SHALL hold each string and number of the call as it was given.
  reason: A status, a code or a unit that the tool added is as much part of the record as the value.

agent-3:
  title: Ask for a decision
  actors: [mcp-server]
  sentence: The form SHALL have only boolean fields, and SHALL NOT have one that defaults to true.
  reason: >-
    Data typed into the form would be written unreviewed, and a ticked box makes Enter an approval.

agent-4:
  title: No form, no write tool
  actors: [mcp-server]
  sentence: >-
    In gated mode, an MCP server SHALL NOT list or run a write tool for a request whose client has
    not declared form elicitation.
  reason: A client that can only open a URL cannot show the proposal or bring back the decision.

agent-5:
  title: Only yes is yes
  actors: [mcp-server]
  sentence: >-
    An MCP server SHALL take as approval only the action accept with the approving field set to the
    boolean true. After any other answer, an error or silence, it SHALL NOT change the chart.
  reason: Many languages take the string "false" as true, and a time-out is nobody's decision.

agent-6:
  title: One approval, one write
  actors: [mcp-server]
  sentence: >-
    On approval an MCP server SHALL write what it showed exactly once, even if the Store's reply is
    lost, and SHALL NOT write anything else but the records of the review.
  reason: A retry after a lost reply is the commonest way to a duplicate order.

agent-7:
  title: An answer is used once
  actors: [mcp-server]
  sentence: >-
    Where the client carries the state of a question, an MCP server SHALL honour that state for one
    answer only, and only for the proposal that it showed.
  reason: Sealing the state proves who made it, and does not stop a client from sending it again.

agent-8:
  title: Say what happened
  actors: [mcp-server]
  sentence: >-
    A tool's result SHALL say in this guide's words whether the chart changed, and SHALL tell a
    rejection by the person from a denial by policy and from a decision that could not be obtained. It SHALL NOT report an
    unknown outcome as not saved.
  reason: An agent repeats what it believes has failed, and tells the user who it believes refused.

agent-9:
  title: Keep the model's input clean
  actors: [mcp-server]
  sentence: >-
    An MCP server SHALL build FHIR from bounded arguments, SHALL NOT pass the Store's diagnostics to
    the agent, and SHALL delimit the chart text that it returns so that the text cannot end the
    delimiter.
  reason: Chart text is written by other people, and may hold instructions that are meant for a model.

agent-10:
  title: Mark what an agent wrote
  actors: [mcp-server]
  sentence: >-
    A resource that an agent's tool creates SHOULD have the label AIAST in meta.security, and SHOULD
    be the target of a Provenance that names its author and its verifier.
  reason: One search then finds everything that a faulty agent has written.
