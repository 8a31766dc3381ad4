package cairn;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.util.Optional;
import java.util.function.Function;

/** An argument of a verb, and the values that are worth trying. Others are tried too. */
public final class Arg<T> {
    private final JsonObject declaration;
    private final T absent;
    private final Function<JsonElement, T> reader;

    private Arg(JsonObject declaration, T absent, Function<JsonElement, T> reader) {
        this.declaration = declaration;
        this.absent = absent;
        this.reader = reader;
    }

    public static Arg<Long> integer(String name, long min, long max) {
        return new Arg<>(Values.object("name", name, "kind", "integer", "min", min, "max", max), 0L, Arg::whole);
    }

    public static Arg<Double> real(String name, double min, double max) {
        return new Arg<>(Values.object("name", name, "kind", "real", "min", min, "max", max), 0.0, Arg::finite);
    }

    public static Arg<String> name(String name, String... choices) {
        return new Arg<>(Values.object("name", name, "kind", "name", "choices", choices), "", Arg::text);
    }

    public static Arg<JsonElement> payload(String name, Object... examples) {
        var declaration = Values.object("name", name, "kind", "json", "choices", examples);
        return new Arg<>(declaration, JsonNull.INSTANCE, JsonElement::deepCopy);
    }

    /** The id of some goods, where ids are numbers. */
    public static Arg<Long> id(String name) {
        return id(name, "id");
    }

    /** An id that loot events give in that field. */
    public static Arg<Long> id(String name, String field) {
        return new Arg<>(Values.object("name", name, "kind", "id", "field", field), null, Arg::whole);
    }

    /** The id of some goods, where ids are text, such as UUIDs. */
    public static Arg<String> textId(String name) {
        return textId(name, "id");
    }

    public static Arg<String> textId(String name, String field) {
        return new Arg<>(Values.object("name", name, "kind", "id", "field", field), null, Arg::text);
    }

    String key() {
        return declaration.get("name").getAsString();
    }

    JsonObject declaration() {
        return declaration;
    }

    /** Empty if the value does not fit. */
    Optional<T> read(JsonElement value) {
        return Optional.ofNullable(value == null || value.isJsonNull() ? absent : reader.apply(value));
    }

    static Long whole(JsonElement value) {
        try {
            return isNumber(value) ? Long.valueOf(value.getAsString()) : null;
        } catch (NumberFormatException notWhole) {
            return null;
        }
    }

    static String text(JsonElement value) {
        return value != null && value.isJsonPrimitive() && value.getAsJsonPrimitive().isString()
            ? value.getAsString() : null;
    }

    private static Double finite(JsonElement value) {
        return isNumber(value) && Double.isFinite(value.getAsDouble()) ? value.getAsDouble() : null;
    }

    private static boolean isNumber(JsonElement value) {
        return value != null && value.isJsonPrimitive() && value.getAsJsonPrimitive().isNumber();
    }
}
