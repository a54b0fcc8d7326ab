"""An MCP server on stdin and stdout. Its one tool, `run_query`, notes each query in the file that is its argument.

It answers with the query backwards, and as an error if that has the word "fail".
"""

import json
import sys

TOOL = {
    "name": "run_query",
    "description": "Run SQL",
    "inputSchema": {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]},
}


def result_of(method, params):
    if method == "initialize":
        about = {"name": "shopdb", "version": "1"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/list":
        return {"tools": [TOOL]}
    if method == "tools/call":
        with open(sys.argv[1], "a") as queries:
            print(params["arguments"]["sql"], file=queries)
        row = params["arguments"]["sql"][::-1]  # so that the result holds a text that the call does not
        return {"content": [{"type": "text", "text": f"1 row: {row}"}], "isError": "fail" in row}
    return {}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            result = result_of(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
