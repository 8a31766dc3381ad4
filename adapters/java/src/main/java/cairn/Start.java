package cairn;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.Map;

/** What a run begins with. */
public final class Start {
    private final long seed;
    private final JsonObject setup;
    private final Map<String, String> pack;
    private final int rules;
    private final int restarts;
    private final transient Folder folder;
    private final transient Tick tick = new Tick(null);

    public Start(long seed) {
        this(seed, new JsonObject(), Map.of(), 1);
    }

    /** With an empty pack, the run has the game's own. */
    public Start(long seed, JsonObject setup, Map<String, String> pack, int rules) {
        this(seed, setup, pack, rules, 0, new Folder(null));
    }

    Start(long seed, JsonObject setup, Map<String, String> pack, int rules, int restarts, Folder folder) {
        this.seed = seed;
        this.setup = setup;
        this.pack = pack;
        this.rules = rules;
        this.restarts = restarts;
        this.folder = folder;
    }

    /** All 64 bits count. */
    public long seed() {
        return seed;
    }

    public JsonObject setup() {
        return setup;
    }

    public Map<String, String> pack() {
        return pack;
    }

    public int rules() {
        return rules;
    }

    public int restarts() {
        return restarts;
    }

    /** Empty when the run begins, and kept across its restarts. */
    public Path folder() {
        return folder.open();
    }

    /** Takes the ledger's entries for what a restart makes, such as a shop's new stock. */
    public Tick tick() {
        return tick;
    }

    Folder store() {
        return folder;
    }

    Start withPackOf(Game<?> game) {
        return new Start(seed, setup, pack.isEmpty() ? game.pack : pack, rules, restarts, folder);
    }
}
