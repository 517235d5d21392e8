"""Small transcripts in each host's formats. A step is a shell command and its output."""

import json


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def at(seconds):
    return f"2026-01-01T00:{seconds // 60:02}:{seconds % 60:02}.000Z"


def claude_call(key, tool, fields, message=None, time=0):
    block = {"type": "tool_use", "id": key, "name": tool, "input": fields}
    message = {"id": message or key, "content": [block]}
    return {"type": "assistant", "cwd": "/r", "timestamp": at(time), "message": message}


def claude_result(key, text, error=False, time=0):
    block = {"type": "tool_result", "tool_use_id": key, "content": text, "is_error": error}
    return {"type": "user", "timestamp": at(time), "message": {"content": [block]}}


def claude(steps):
    for n, (command, output) in enumerate(steps):
        yield claude_call(f"t{n}", "Bash", {"command": command}, time=10 * n)
        yield claude_result(f"t{n}", [{"type": "text", "text": output}], time=10 * n + 3)


def claude_subagent(steps):
    for record in claude(steps):
        yield {"type": "progress", "sessionId": "s", "data": {"message": record}}


def codex(steps, folder="/r"):
    yield {"type": "session_meta", "payload": {"cwd": folder}}
    for n, (command, output) in enumerate(steps):
        call = {
            "type": "function_call",
            "name": "exec_command",
            "arguments": json.dumps({"cmd": command}),
        }
        result = {
            "type": "function_call_output",
            "output": f"Process exited with code 0\nOutput:\n{output}",
        }
        for payload in (call, {"type": "exec_command_end"}, result):
            yield {"type": "response_item", "payload": payload | {"call_id": f"c{n}"}}


def codex_items(steps):
    for n, (command, output) in enumerate(steps):
        item = {"type": "CommandExecution", "id": f"i{n}", "command": ["/bin/zsh", "-lc", command]}
        item |= {"cwd": "file:///r", "exit_code": 0, "aggregated_output": output}
        yield {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}


def codex_stream(steps):
    yield {"type": "thread.started"}
    for n, (command, output) in enumerate(steps):
        quoted = command.replace("'", "'\\''")
        item = {"id": f"i{n}", "type": "command_execution", "command": f"bash -lc '{quoted}'"}
        yield {"type": "item.started", "item": item}
        yield {
            "type": "item.completed",
            "item": item | {"aggregated_output": output, "exit_code": 0},
        }


def gemini(steps):
    yield {"sessionId": "s", "projectHash": "h"}
    for n, (command, output) in enumerate(steps):
        call = {"id": f"g{n}", "name": "run_shell_command", "args": {"command": command}}
        result = [{"functionResponse": {"response": {"output": f"Output: {output or '(empty)'}"}}}]
        for state in ({"status": "executing"}, *[{"status": "success", "result": result}] * 2):
            yield {"id": f"m{n}", "type": "gemini", "toolCalls": [call | state]}


def gemini_stream(steps):
    yield {"type": "init"}
    for n, (command, output) in enumerate(steps):
        fields = {"tool_name": "run_shell_command", "parameters": {"command": command}}
        yield {"type": "tool_use", "tool_id": f"g{n}", **fields}
        yield {"type": "tool_result", "tool_id": f"g{n}", "status": "success", "output": output}
