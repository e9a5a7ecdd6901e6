use super::operation::{Effect, Operation};
use super::reply::Reply;

/// The arguments go through untouched, because the hook's token is tied to them.
pub fn operations() -> Vec<Operation> {
    let operation = |tool: wb_phone::mcp::Tool| {
        let effect = if tool.read_only { Effect::Looks } else { Effect::Acts };
        Operation::new(tool.name, effect, tool.description, tool.input_schema, move |call, arguments| {
            let answer = wb_phone::mcp::call(&call.places, &call.config, tool.name, arguments);
            let mut reply =
                answer.text.lines().fold(Reply::default(), |reply, line| match serde_json::from_str(line) {
                    Ok(record) => reply.and_json(record),
                    Err(_) => reply.and_text(line),
                });
            (reply.jpegs, reply.is_error) = (answer.pictures, answer.is_error);
            Ok(reply)
        })
    };
    wb_phone::mcp::tools().into_iter().map(operation).collect()
}
