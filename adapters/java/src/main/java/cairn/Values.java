package cairn;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Comparator;

/** Rolls, event fields and views as the JSON that cairn reads. None arrives as less than it is. */
final class Values {
    private static final int MOST_DEPTH = 60;

    private Values() { }

    /** A copy, which later changes to the value do not reach. */
    static JsonElement plain(Object value, String place) {
        return plain(value, Trail.of(place));
    }

    static JsonObject object(Object... namesAndValues) {
        var object = new JsonObject();
        for (int index = 0; index < namesAndValues.length; index += 2) {
            String name = (String) namesAndValues[index];
            object.add(name, plain(namesAndValues[index + 1], name));
        }
        return object;
    }

    static JsonObject with(JsonObject object, String name, Object value) {
        var copy = new JsonObject();
        copy.asMap().putAll(object.asMap());
        copy.add(name, plain(value, name));
        return copy;
    }

    private static JsonElement plain(Object given, Trail trail) {
        Object value = Parts.unwrap(given);
        JsonElement scalar = Parts.scalar(value);
        if (scalar != null) {
            return scalar;
        }
        if (value instanceof JsonElement json) {
            return json.deepCopy();
        }
        if (Nature.of(value.getClass()) != Nature.PARTS || value.getClass().isHidden()) {
            throw new Unfit(trail, "cairn cannot be sent a " + value.getClass().getName());
        }
        if (trail.depth() == MOST_DEPTH) {
            throw new Unfit(trail, "it is too deep, or holds itself");
        }
        var parts = Parts.of(value);
        if (parts.members() != null) {
            var object = new JsonObject();
            parts.members().forEach((name, member) -> object.add(name, plain(member, trail.then(name))));
            return object;
        }
        var array = new JsonArray();
        parts.elements().forEach(element -> array.add(plain(element, trail.then(array.size()))));
        if (parts.isUnordered()) {
            array.asList().sort(Comparator.comparing(JsonElement::toString));
        }
        return array;
    }
}
