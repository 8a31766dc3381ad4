package cairn;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;

/** The reply to a step, as it is gathered. */
final class Results {
    final JsonObject json = new JsonObject();
    private final Object step = new Object();

    Ticket ticket(Action action, int index) {
        return new Ticket(action, step, index);
    }

    JsonArray list(String key) {
        return json.asMap().computeIfAbsent(key, absent -> new JsonArray()).getAsJsonArray();
    }

    void add(String key, Object value) {
        list(key).add(value instanceof JsonElement made ? made : Values.plain(value, key));
    }

    void reject(int index, String reason) {
        add("events", Values.object("event", "reject", "index", index, "reason", reason));
    }

    void reject(Ticket ticket, String reason) {
        if (ticket.rejected) {
            return;
        }
        ticket.rejected = true;
        if (ticket.step == step) {
            reject(ticket.index, reason);
        } else {
            add("events", Values.object(
                "event", "reject", "later", true, "player", ticket.player, "do", ticket.verb, "reason", reason));
        }
    }

    void check(boolean condition, String name, String detail) {
        if (!condition) {
            add("broken", Values.object("property", name, "detail", detail));
        } else if (!list("held").contains(new JsonPrimitive(name))) {
            add("held", name);
        }
    }

    void progress(String name, JsonElement value) {
        json.asMap().computeIfAbsent("progress", absent -> new JsonObject()).getAsJsonObject().add(name, value);
    }
}
