package cairn;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;

/** A stack of one kind. Each method gives a changed copy. */
public final class Goods {
    private final JsonObject json;

    private Goods(JsonObject json) {
        this.json = json;
    }

    public static Goods of(String kind) {
        return of(kind, 1);
    }

    public static Goods of(String kind, long count) {
        var json = new JsonObject();
        json.addProperty("kind", kind);
        json.addProperty("count", count);
        return new Goods(json);
    }

    public Goods id(Object id) {
        return with("id", id);
    }

    public Goods rolls(Object rolls) {
        return with("rolls", rolls);
    }

    public Goods unique() {
        return with("unique", true);
    }

    public Goods name(String name) {
        return with("name", name);
    }

    public Goods rarity(Object rarity) {
        return with("rarity", rarity);
    }

    /** What each one of the stack holds. */
    public Goods contents(List<Goods> contents) {
        return with("contents", present(contents));
    }

    /** The most that the stack may count. */
    public Goods limit(long limit) {
        return with("limit", limit);
    }

    JsonObject json() {
        return json;
    }

    static JsonArray present(Iterable<Goods> listed) {
        var present = new JsonArray();
        for (Goods each : listed) {
            if (each.json.get("count").getAsLong() != 0) {
                present.add(each.json);
            }
        }
        return present;
    }

    private Goods with(String key, Object value) {
        return new Goods(Values.with(json, key, value));
    }
}
