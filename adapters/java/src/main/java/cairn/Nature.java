package cairn;

import java.io.File;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.sql.Wrapper;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.Timer;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.logging.Logger;
import java.util.regex.Pattern;

/** How the objects of a class are saved. */
enum Nature {
    /** It never changes, and has a text that says what it is. */
    VALUE,
    /** It is kept by reference, and has nothing to show. A lock is free between actions. */
    FIXTURE,
    /** It is made of fields or elements. */
    PARTS,
    /** It belongs to the world outside, and cannot be brought back. */
    RESOURCE;

    private static final List<Class<?>> VALUES = List.of(String.class, Boolean.class, Character.class, Byte.class,
        Short.class, Integer.class, Long.class, Float.class, Double.class, BigInteger.class, BigDecimal.class,
        MathContext.class, Enum.class, Class.class, UUID.class, Path.class, File.class, URI.class, Pattern.class,
        Locale.class, Currency.class, Charset.class);
    private static final List<Class<?>> FIXTURES = List.of(Lock.class, ReadWriteLock.class, StampedLock.class,
        Condition.class, Logger.class, Throwable.class, DateTimeFormatter.class);
    private static final List<Class<?>> RESOURCES = List.of(Executor.class, Future.class, Timer.class,
        ThreadLocalRandom.class, Wrapper.class, Proxy.class, AutoCloseable.class);
    private static final Set<String> PLAIN_PACKAGES = Set.of("java.util", "java.util.concurrent",
        "java.util.concurrent.atomic", "java.util.concurrent.locks", "java.util.random", "jdk.random",
        "jdk.internal.random", "jdk.internal.util.random", "java.awt.geom");
    private static final Set<String> PLAIN_CLASSES = Set.of("java.lang.Object", "java.lang.Record",
        "java.lang.Number", "java.lang.StringBuilder", "java.lang.StringBuffer", "java.nio.HeapByteBuffer",
        "java.awt.Point", "java.awt.Rectangle", "java.sql.Timestamp", "java.sql.Date");
    private static final ClassValue<Nature> NATURES = new ClassValue<>() {
        @Override
        protected Nature computeValue(Class<?> type) {
            return judge(type);
        }
    };

    static Nature of(Class<?> type) {
        return NATURES.get(type);
    }

    /** The state itself is no resource, though it can be closed. */
    static Nature of(Object value, Trail trail) {
        return trail.parent() == null && value instanceof AutoCloseable
            && Fields.builtInAncestor(value.getClass()) == Object.class ? PARTS : of(value.getClass());
    }

    static String whyUnsaved(Object resource) {
        return "a " + resource.getClass().getName() + " cannot be saved (mark its field transient to leave it out)";
    }

    private static Nature judge(Class<?> type) {
        if (type.isArray()) {
            return PARTS;
        }
        boolean isBuiltIn = Fields.isBuiltIn(type);
        boolean isFunction = type.isHidden() || Comparator.class.isAssignableFrom(type);
        if (type == Object.class || isBuiltIn && isFunction || isAny(FIXTURES, type)) {
            return FIXTURE;
        }
        if (isAny(VALUES, type) || isBuiltIn && type.getPackageName().startsWith("java.time")) {
            return VALUE;
        }
        Class<?> base = Fields.builtInAncestor(type);
        boolean isPlain = PLAIN_PACKAGES.contains(base.getPackageName()) || PLAIN_CLASSES.contains(base.getName());
        return isPlain && !isAny(RESOURCES, type) ? PARTS : RESOURCE;
    }

    private static boolean isAny(List<Class<?>> kinds, Class<?> type) {
        return kinds.stream().anyMatch(kind -> kind.isAssignableFrom(type));
    }
}
