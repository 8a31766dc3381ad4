package cairn;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * What every object of a graph holds now. It is put back in place, so that lambdas, views, identity hashes and
 * references from outside the graph all stay right.
 */
final class Snapshot {
    private record Found(Object value, Trail trail) { }

    private final List<Runnable> undo = new ArrayList<>();

    Snapshot(Object state) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Queue<Found> pending = new ArrayDeque<>(List.of(new Found(state, Trail.of("state"))));
        for (Found next = pending.poll(); next != null; next = pending.poll()) {
            Object value = next.value();
            Nature nature = value == null ? Nature.VALUE : Nature.of(value, next.trail());
            if (nature == Nature.RESOURCE) {
                throw new Unfit(next.trail(), Nature.whyUnsaved(value));
            }
            if (nature == Nature.PARTS && seen.add(value)) {
                if (value.getClass().isArray()) {
                    keepElements(value, next.trail(), pending);
                } else {
                    keepFields(value, next.trail(), pending);
                }
            }
        }
    }

    void restore() {
        undo.forEach(Runnable::run);
    }

    private void keepElements(Object array, Trail trail, Queue<Found> pending) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        undo.add(() -> System.arraycopy(copy, 0, array, 0, length));
        if (array instanceof Object[] elements) {
            for (int index = 0; index < length; index++) {
                pending.add(new Found(elements[index], trail.then(index)));
            }
        }
    }

    private void keepFields(Object owner, Trail trail, Queue<Found> pending) {
        try {
            for (var slot : Fields.of(owner.getClass())) {
                Object value = slot.get(owner);
                if (!slot.isFinal()) {
                    undo.add(() -> slot.set(owner, value));
                }
                if (slot.isFollowed() && !slot.field().getType().isPrimitive()) {
                    boolean isInternal = Fields.isBuiltIn(slot.field().getDeclaringClass());
                    pending.add(new Found(value, isInternal ? trail : trail.then(slot.name())));
                }
            }
        } catch (IllegalStateException closed) {
            throw new Unfit(trail, closed.getMessage());
        }
    }
}
