package games;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import cairn.Game;
import cairn.Session;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;

/** Sends a game the requests of a test. Gson is lenient, so their keys and words need no quotes. */
final class Driver implements AutoCloseable {
    private final Session<?> session;

    Driver(Game<?> game) {
        session = new Session<>(game);
    }

    static Driver started(Game<?> game) {
        var driver = new Driver(game);
        driver.start();
        return driver;
    }

    static void assertJson(String expected, JsonElement actual) {
        assertEquals(JsonParser.parseString(expected).toString(), String.valueOf(actual));
    }

    JsonObject answer(String request) {
        return session.answer(request);
    }

    JsonObject ask(String request) {
        var reply = answer(request);
        assertFalse(reply.has("error"), () -> reply.get("error").getAsString());
        return reply;
    }

    JsonObject start() {
        return ask("{op:start,seed:'1'}");
    }

    JsonObject restart() {
        return ask("{op:start,seed:'1',restarts:1}");
    }

    /** Each verb is done by the next player. */
    JsonObject step(String verbs, String... faults) {
        return ask(request(verbs, faults));
    }

    static String request(String verbs, String... faults) {
        var actions = new StringBuilder();
        int player = 0;
        for (String verb : verbs.isEmpty() ? new String[0] : verbs.split(" ")) {
            actions.append(player == 0 ? "" : ",").append("{player:" + ++player + ",do:" + verb + "}");
        }
        return "{op:step,actions:[" + actions + "],faults:[" + String.join(",", faults) + "]}";
    }

    static String before(int action, int call, String kind) {
        return "{action:" + action + ",call:" + call + ",do:" + kind + "}";
    }

    static String after(int action, int call, String kind) {
        return "{action:" + action + ",call:" + call + ",do:" + kind + ",after:true}";
    }

    JsonElement state() {
        return ask("{op:save}").get("state");
    }

    @Override
    public void close() {
        session.close();
    }
}
