package cairn;

import com.google.gson.JsonObject;

/** What a player does: {@code new Action(1, "buy").with("ore", 2)}. */
public final class Action {
    private final JsonObject json;

    public Action(long player, String verb) {
        this(Values.object("player", player, "do", verb));
    }

    Action(JsonObject json) {
        this.json = json;
    }

    public Action with(String argument, Object value) {
        return new Action(Values.with(json, argument, value));
    }

    public long player() {
        return json.get("player").getAsLong();
    }

    public String verb() {
        return json.get("do").getAsString();
    }

    public <T> T get(Arg<T> argument) {
        return argument.read(json.get(argument.key())).orElseThrow();
    }

    JsonObject json() {
        return json;
    }

    /** This action with just its verb's arguments, or null if no log could hold it. */
    Action readBy(Game<?> game) {
        var verb = game.verbs.get(Arg.text(json.get("do")));
        Long player = Arg.whole(json.get("player"));
        if (verb == null || player == null || !isPlayer(player)) {
            return null;
        }
        var read = new Action(player, verb());
        for (Arg<?> argument : verb.arguments()) {
            var value = argument.read(json.get(argument.key()));
            if (value.isEmpty()) {
                return null;
            }
            read.json.add(argument.key(), Values.plain(value.get(), argument.key()));
        }
        return read;
    }

    static boolean isPlayer(long number) {
        return number >>> Integer.SIZE == 0;
    }
}
