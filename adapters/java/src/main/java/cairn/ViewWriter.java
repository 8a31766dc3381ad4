package cairn;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** A client's own picture of its player's goods, for `cairn parity`. */
public final class ViewWriter {
    private final Writer output;
    private String shown;

    /** The options are further keys of a view's first line, such as lag and fields. */
    public ViewWriter(Writer output, String game, String run, long player, Map<String, ?> options) throws IOException {
        this.output = output;
        var header = Values.object("cairn_view", 1, "game", game, "run", run, "player", player);
        options.forEach((key, value) -> header.add(key, Values.plain(value, key)));
        write(header);
    }

    /** Call this at every update. Only changes are written. */
    public void show(List<Goods> holdings, long tick) throws IOException {
        show(holdings, Values.object("tick", tick));
    }

    /** For a client with no tick counter. */
    public void show(List<Goods> holdings) throws IOException {
        show(holdings, new JsonObject());
    }

    private void show(List<Goods> holdings, JsonObject line) throws IOException {
        var present = Goods.present(holdings);
        if (!present.toString().equals(shown)) {
            shown = present.toString();
            line.add("holdings", present);
            write(line);
        }
    }

    private void write(JsonObject line) throws IOException {
        output.write(line + "\n");
        output.flush();
    }
}
