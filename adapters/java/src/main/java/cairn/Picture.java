package cairn;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A state as JSON, for cairn to hash and to read. An object stands at the shortest path to it, and is
 * {"$ref":PATH} elsewhere. Equal graphs look alike in every process.
 */
final class Picture {
    private static final int MOST_DEPTH = 48;
    private static final int SORTING_DEPTH = 4;
    private static final int SORTING_WIDTH = 16;

    private record Sortable(String key, Object value) { }

    private final Set<String> opaque;
    private final Life life;
    private final String folder;
    private final Map<Object, Trail> seen = new IdentityHashMap<>();
    private final Queue<Runnable> pending = new ArrayDeque<>();
    // Sets come last, so that most of their members have a path by then to be sorted by.
    private final Queue<Runnable> pendingSets = new ArrayDeque<>();
    private final JsonArray deep = new JsonArray();
    private final JsonElement root;
    private String unsaved;

    Picture(Object state, Set<String> opaque, Life life, Path folder) {
        this.opaque = opaque;
        this.life = life;
        this.folder = folder == null ? null : folder.toString();
        root = show(state, Trail.of("state"));
        while (!pending.isEmpty() || !pendingSets.isEmpty()) {
            (pending.isEmpty() ? pendingSets : pending).remove().run();
        }
    }

    JsonElement json() {
        if (deep.isEmpty()) {
            return root;
        }
        var whole = root instanceof JsonObject members ? members : Values.object("$value", root);
        whole.add("$deep", deep);
        return whole;
    }

    /** Null if the state can be kept. */
    String unsaved() {
        return unsaved;
    }

    private JsonElement show(Object given, Trail trail) {
        Object value = Parts.unwrap(given);
        JsonElement scalar = Parts.scalar(value);
        if (scalar != null) {
            return folder != null && Arg.text(scalar) != null
                ? new JsonPrimitive(scalar.getAsString().replace(folder, "$folder")) : scalar;
        }
        Nature nature = Nature.of(value, trail);
        if (nature == Nature.FIXTURE || trail.parent() != null && life.isStore(value)) {
            return JsonNull.INSTANCE;
        }
        if (nature == Nature.RESOURCE) {
            return leaveOut(trail, Nature.whyUnsaved(value));
        }
        if (seen.containsKey(value)) {
            return Values.object("$ref", seen.get(value).toString());
        }
        if (trail.depth() == MOST_DEPTH) {
            var moved = Trail.of("state").then("$deep").then(deep.size());
            deep.add(show(value, moved));
            return Values.object("$ref", moved.toString());
        }
        try {
            return begin(value, Parts.of(value), trail);
        } catch (RuntimeException error) {
            return leaveOut(trail, String.valueOf(error.getMessage()));
        }
    }

    private JsonElement begin(Object value, Parts parts, Trail trail) {
        // The JDK shares its empty collections.
        if (!(parts.members() == null ? parts.elements().isEmpty() : parts.members().isEmpty())) {
            seen.put(value, trail);
        }
        if (parts.members() != null) {
            var object = new JsonObject();
            pending.add(() ->
                parts.members().forEach((name, member) -> object.add(name, show(member, trail.then(name)))));
            return object;
        }
        var array = new JsonArray();
        (parts.isUnordered() ? pendingSets : pending).add(() -> {
            for (Object element : parts.isUnordered() ? sorted(parts.elements()) : parts.elements()) {
                array.add(show(element, trail.then(array.size())));
            }
        });
        return array;
    }

    private JsonElement leaveOut(Trail trail, String why) {
        if (unsaved == null) {
            unsaved = trail + ": " + why;
        }
        return JsonNull.INSTANCE;
    }

    private List<Object> sorted(List<Object> elements) {
        return elements.stream().map(each -> new Sortable(sketch(each, SORTING_DEPTH), each))
            .sorted(Comparator.comparing(Sortable::key)).map(Sortable::value).toList();
    }

    /** Tells a set's members apart, at a cost that does not grow with the state. */
    private String sketch(Object given, int depth) {
        Object value = Parts.unwrap(given);
        JsonElement scalar = Parts.scalar(value);
        if (scalar != null || seen.containsKey(value)) {
            return String.valueOf(scalar != null ? scalar : seen.get(value));
        }
        if (depth == 0 || Nature.of(value.getClass()) != Nature.PARTS || life.isStore(value)) {
            return "";
        }
        try {
            return sketch(Parts.of(value), depth - 1);
        } catch (RuntimeException toldWhenItIsShown) {
            return "";
        }
    }

    private String sketch(Parts parts, int depth) {
        if (parts.members() != null) {
            return parts.members().entrySet().stream().filter(member -> !opaque.contains(member.getKey()))
                .limit(2 * SORTING_WIDTH).map(member -> member.getKey() + sketch(member.getValue(), depth))
                .collect(Collectors.joining(",", "{", "}"));
        }
        int size = parts.elements().size();
        var shown = parts.elements().stream().limit(parts.isUnordered() && size > SORTING_WIDTH ? 0 : SORTING_WIDTH)
            .map(element -> sketch(element, depth));
        return size + (parts.isUnordered() ? shown.sorted() : shown).collect(Collectors.joining(",", "[", "]"));
    }
}
