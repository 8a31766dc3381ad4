package cairn;

import com.google.gson.JsonObject;
import java.util.List;

/** One entry of the ledger: a drop if it has a source, or else an exchange or a gift. */
public final class Entry {
    final JsonObject json = Values.object("made", List.of(), "spent", List.of());

    Entry() { }

    public Entry made(Goods... goods) {
        json.getAsJsonArray("made").addAll(Goods.present(List.of(goods)));
        return this;
    }

    public Entry spent(Goods... goods) {
        json.getAsJsonArray("spent").addAll(Goods.present(List.of(goods)));
        return this;
    }

    public Entry source(String source) {
        return set("source", source);
    }

    public Entry table(String table) {
        return set("table", table);
    }

    public Entry recipient(String recipient) {
        return set("for", recipient);
    }

    public Entry renews() {
        return set("renews", true);
    }

    public Entry varies() {
        return set("varies", true);
    }

    private Entry set(String key, Object value) {
        json.add(key, Values.plain(value, key));
        return this;
    }
}
