package cairn;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

/** The top level of an object as JSON has it: members by name, or else elements. */
record Parts(Map<String, Object> members, List<Object> elements, boolean isUnordered) {
    /** Null for what is no number, truth, text or null. */
    static JsonElement scalar(Object value) {
        if (value == null || value instanceof JsonNull) {
            return JsonNull.INSTANCE;
        }
        if (value instanceof String text) {
            return new JsonPrimitive(text);
        }
        if (value instanceof Number number && Fields.isBuiltIn(number.getClass())) {
            return number(number);
        }
        if (value instanceof Boolean truth) {
            return new JsonPrimitive(truth);
        }
        if (value instanceof JsonPrimitive primitive) {
            return primitive;
        }
        if (value instanceof Enum<?> constant) {
            return new JsonPrimitive(constant.name());
        }
        if (value instanceof Date || value instanceof Calendar) {
            Date date = value instanceof Calendar calendar ? calendar.getTime() : (Date) value;
            return new JsonPrimitive(new Date(date.getTime()).toInstant().toString());
        }
        boolean isText = value instanceof StringBuilder || value instanceof StringBuffer || value instanceof BitSet;
        return isText || Nature.of(value.getClass()) == Nature.VALUE ? new JsonPrimitive(value.toString()) : null;
    }

    /** What a mere wrapper holds, or else the value itself. */
    static Object unwrap(Object value) {
        if (value instanceof Optional<?> optional) {
            return unwrap(optional.orElse(null));
        }
        if (value instanceof Goods goods) {
            return goods.json();
        }
        if (value instanceof Action action) {
            return action.json();
        }
        return value instanceof AtomicReference<?> reference ? reference.get() : value;
    }

    static Parts of(Object value) {
        if (value instanceof Parts parts) {
            return parts;
        }
        if (value.getClass().isArray()) {
            List<Object> elements = new ArrayList<>();
            for (int index = 0; index < Array.getLength(value); index++) {
                elements.add(Array.get(value, index));
            }
            return new Parts(null, elements, false);
        }
        if (value instanceof JsonObject object) {
            return new Parts(new LinkedHashMap<>(object.asMap()), null, false);
        }
        if (value instanceof JsonArray array) {
            return ofContainer(array.asList());
        }
        boolean isContainer = value instanceof Collection || value instanceof Map;
        return isContainer && !extendsContainer(value.getClass()) ? ofContainer(value) : ofFields(value, isContainer);
    }

    private static boolean extendsContainer(Class<?> type) {
        Class<?> base = Fields.builtInAncestor(type);
        return base != type && base != Object.class && !Modifier.isAbstract(base.getModifiers());
    }

    private static Parts ofContainer(Object container) {
        if (container instanceof Collection<?> collection) {
            boolean isOrdered = collection instanceof List || collection instanceof Queue
                || collection instanceof SortedSet || collection instanceof LinkedHashSet;
            return new Parts(null, new ArrayList<>(collection), !isOrdered);
        }
        Map<?, ?> map = (Map<?, ?>) container;
        Map<String, Object> members = new TreeMap<>();
        map.forEach((key, value) -> {
            if (scalar(key) instanceof JsonPrimitive name) {
                members.put(name.getAsString(), value);
            }
        });
        if (members.size() == map.size()) {
            return new Parts(members, null, false);
        }
        List<Object> pairs = new ArrayList<>();
        map.forEach((key, value) -> pairs.add(Arrays.asList(key, value)));
        return new Parts(null, pairs, !(map instanceof LinkedHashMap || map instanceof TreeMap));
    }

    private static Parts ofFields(Object value, boolean isContainer) {
        Class<?> type = value.getClass();
        Map<String, Object> members = new LinkedHashMap<>();
        for (var slot : Fields.of(type)) {
            if (slot.isShown() && !(isContainer && Fields.isBuiltIn(slot.field().getDeclaringClass()))) {
                members.put(slot.name(), slot.get(value));
            }
        }
        if (isContainer) {
            members.put("$value", ofContainer(value));
        } else if (members.isEmpty() || isOneOfSeveral(type)) {
            // The name of a lambda's class differs from process to process.
            members.put("$class", type.isHidden() ? "lambda" : type.getName().replaceFirst(".*\\.", ""));
        }
        return new Parts(members, null, false);
    }

    private static boolean isOneOfSeveral(Class<?> type) {
        return !Fields.isBuiltIn(type.getSuperclass())
            || Arrays.stream(type.getInterfaces()).anyMatch(each -> !Fields.isBuiltIn(each));
    }

    /** A number if JSON holds it exactly, and otherwise text. Equal decimals look alike. */
    private static JsonPrimitive number(Number number) {
        if (number instanceof BigInteger || number instanceof BigDecimal) {
            var exact = new BigDecimal(number.toString()).stripTrailingZeros();
            double near = exact.doubleValue();
            if (exact.scale() <= 0) {
                boolean fits = Math.abs(near) < 1e19 && exact.toBigInteger().bitLength() < Long.SIZE;
                return fits ? new JsonPrimitive(exact.longValue()) : new JsonPrimitive(exact.toString());
            }
            return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(exact) == 0
                ? new JsonPrimitive(near) : new JsonPrimitive(exact.toString());
        }
        if (!Double.isFinite(number.doubleValue())) {
            return new JsonPrimitive(number.toString());
        }
        if (Nature.of(number.getClass()) == Nature.VALUE) {
            return new JsonPrimitive(number);
        }
        boolean isReal = number.doubleValue() != (double) number.longValue();
        return isReal ? new JsonPrimitive(number.doubleValue()) : new JsonPrimitive(number.longValue());
    }
}
