package cairn;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The instance fields of any class, private ones and those of the JDK too. */
final class Fields {
    private static final MethodType GETTER = MethodType.methodType(Object.class, Object.class);
    private static final MethodType SETTER = MethodType.methodType(void.class, Object.class, Object.class);
    private static final ClassValue<List<Slot>> SLOTS = new ClassValue<>() {
        @Override
        protected List<Slot> computeValue(Class<?> type) {
            return slotsOf(type);
        }
    };

    /**
     * One field, with handles if reflection cannot reach it. It is shown unless it is transient, and is followed
     * also if its class marks it so only to serialize it by hand, as collections do.
     */
    record Slot(String name, Field field, boolean isShown, boolean isFollowed, MethodHandle getter,
                MethodHandle setter) {
        Object get(Object owner) {
            try {
                return getter == null ? field.get(owner) : (Object) getter.invokeExact(owner);
            } catch (Throwable error) {
                throw new IllegalStateException("cannot read " + field, error);
            }
        }

        void set(Object owner, Object value) {
            try {
                if (setter == null) {
                    field.set(owner, value);
                } else {
                    setter.invokeExact(owner, value);
                }
            } catch (Throwable error) {
                throw new IllegalStateException("cannot write " + field, error);
            }
        }

        boolean isFinal() {
            return Modifier.isFinal(field.getModifiers());
        }
    }

    private Fields() { }

    static List<Slot> of(Class<?> type) {
        return SLOTS.get(type);
    }

    static boolean isBuiltIn(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    static Class<?> builtInAncestor(Class<?> type) {
        return isBuiltIn(type) ? type : builtInAncestor(type.getSuperclass());
    }

    /** A method reference drops what its method returns, if the interface's returns nothing. */
    static boolean returnsFuture(Object function) {
        try {
            var replace = function.getClass().getDeclaredMethod("writeReplace");
            return replace.trySetAccessible() && replace.invoke(function) instanceof SerializedLambda lambda
                && lambda.getImplMethodSignature().matches(".*\\)L.*(Future|CompletionStage);");
        } catch (ReflectiveOperationException noLambda) {
            return false;
        }
    }

    private static List<Slot> slotsOf(Class<?> type) {
        List<Slot> slots = new ArrayList<>();
        Set<String> names = new HashSet<>();
        boolean byHand = serializesByHand(type);
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    String name = field.getName();
                    slots.add(slot(names.add(name) ? name : owner.getSimpleName() + "." + name, field, byHand));
                }
            }
        }
        return List.copyOf(slots);
    }

    private static boolean serializesByHand(Class<?> type) {
        if (isBuiltIn(type)) {
            return false;
        }
        for (var method : type.getDeclaredMethods()) {
            if (method.getName().equals("writeObject") || method.getName().equals("writeReplace")) {
                return true;
            }
        }
        return serializesByHand(type.getSuperclass());
    }

    private static Slot slot(String name, Field field, boolean byHand) {
        boolean isShown = !Modifier.isTransient(field.getModifiers());
        boolean isFollowed = isShown || byHand || isBuiltIn(field.getDeclaringClass());
        if (field.trySetAccessible()) {
            return new Slot(name, field, isShown, isFollowed, null, null);
        }
        try {
            return new Slot(name, field, isShown, isFollowed, closed("get", field).asType(GETTER),
                closed("put", field).asType(SETTER));
        } catch (ReflectiveOperationException | LinkageError refused) {
            Class<?> owner = field.getDeclaringClass();
            throw new IllegalStateException(owner.getName() + " is closed: run java with --add-opens "
                + owner.getModule().getName() + "/" + owner.getPackageName() + "=ALL-UNNAMED");
        }
    }

    /**
     * A collection's own methods cannot bring back the size of a hash table, and with it the order of iteration.
     * The JDK closes its fields to reflection, but leaves this way open to serializers.
     */
    private static MethodHandle closed(String verb, Field field) throws ReflectiveOperationException {
        Class<?> unsafeClass = Class.forName("sun.misc.Unsafe");
        Field instance = unsafeClass.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Object unsafe = instance.get(null);
        Object offset = unsafeClass.getMethod("objectFieldOffset", Field.class).invoke(unsafe, field);
        Class<?> type = field.getType().isPrimitive() ? field.getType() : Object.class;
        String name = verb + Character.toUpperCase(type.getSimpleName().charAt(0)) + type.getSimpleName().substring(1);
        var signature = verb.equals("get") ? MethodType.methodType(type, Object.class, long.class)
            : MethodType.methodType(void.class, Object.class, long.class, type);
        return MethodHandles.insertArguments(MethodHandles.publicLookup().bind(unsafe, name, signature), 1, offset);
    }
}
