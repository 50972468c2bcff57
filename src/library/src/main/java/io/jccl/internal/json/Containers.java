package io.jccl.internal.json;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which class each of the JDK's collections, maps and optionals arrives as. */
final class Containers {
    /** These arrive as their own class. The first that fits an interface is its usual class. */
    private static final List<Class<?>> KEPT = List.of(
            ArrayList.class,
            LinkedHashSet.class,
            LinkedHashMap.class,
            TreeSet.class,
            TreeMap.class,
            LinkedList.class,
            AbstractMap.SimpleEntry.class,
            AbstractMap.SimpleImmutableEntry.class,
            ArrayDeque.class,
            PriorityQueue.class,
            Vector.class,
            Stack.class,
            Hashtable.class,
            Properties.class,
            ConcurrentHashMap.class,
            ConcurrentSkipListMap.class,
            ConcurrentSkipListSet.class,
            ConcurrentLinkedQueue.class,
            ConcurrentLinkedDeque.class,
            CopyOnWriteArrayList.class,
            CopyOnWriteArraySet.class,
            LinkedBlockingQueue.class,
            LinkedBlockingDeque.class,
            PriorityBlockingQueue.class,
            Optional.class,
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class,
            AtomicReference.class);

    /** Any other class, such as that of {@code List.of()}, arrives as the usual class of the first of these that it implements. */
    private static final List<Class<?>> CONTRACTS = List.of(
            List.class,
            SortedSet.class,
            Set.class,
            SortedMap.class,
            Map.class,
            Map.Entry.class,
            Queue.class,
            Collection.class);

    private Containers() {}

    static List<Class<?>> classes() {
        return KEPT;
    }

    /** The class to make for a declared type, when no tag names another. */
    static Class<?> usualFor(Class<?> declared) {
        return KEPT.contains(declared)
                ? declared
                : KEPT.stream().filter(declared::isAssignableFrom).findFirst().orElse(declared);
    }

    /** The class that a container may arrive as under this declared type; null if there is none, or it is no container. */
    static @Nullable Class<?> standInFor(Class<?> actual, DeclaredType declared) {
        if (IdentityHashMap.class.isAssignableFrom(actual)) {
            throw new Unmappable("is an IdentityHashMap, and no key arrives as the same object; use a HashMap");
        } else if (KEPT.contains(actual)) {
            return actual;
        } else if (declared.raw == EnumSet.class || declared.raw == EnumMap.class) {
            return declared.raw;
        } else if (!Schema.isForeign(actual) && !hasNothingButItsElements(actual)) {
            return null;
        }
        return CONTRACTS.stream()
                .filter(contract -> contract.isAssignableFrom(actual))
                .findFirst()
                .<Class<?>>map(Containers::usualFor)
                .filter(declared::takes)
                .orElse(null);
    }

    static boolean hasComparator(Object value) {
        Comparator<?> comparator = switch (value) {
            case SortedSet<?> set -> set.comparator();
            case SortedMap<?, ?> map -> map.comparator();
            case PriorityQueue<?> queue -> queue.comparator();
            case PriorityBlockingQueue<?> queue -> queue.comparator();
            default -> null;
        };
        return comparator != null && !comparator.equals(Comparator.naturalOrder());
    }

    /**
     * The class to send a container with a comparator as, since a comparator is code and cannot be sent. If the
     * declared type need not be sorted, that is a linked set or map in the same order. Otherwise it throws.
     */
    static Class<?> unsortedFor(Object sorted, DeclaredType declared) {
        Class<?> unsorted = sorted instanceof Map ? LinkedHashMap.class : LinkedHashSet.class;
        if (sorted instanceof Queue || !declared.takes(unsorted)) {
            throw new Unmappable("has a comparator, which cannot be sent; use the natural order, or "
                    + (sorted instanceof Queue
                            ? "send the elements as a List"
                            : "declare it as a Map or a Set, which arrives in the same order"));
        }
        return unsorted;
    }

    /**
     * Whether a program's own list, set or map can be sent as just its elements: it is no record, and adds no field to
     * a JDK container that it extends.
     */
    private static boolean hasNothingButItsElements(Class<?> own) {
        return !own.isRecord()
                && Stream.of(List.class, Set.class, Map.class).anyMatch(contract -> contract.isAssignableFrom(own))
                && (!extendsAContainer(own) || Property.fieldsOf(own).stream().allMatch(Field::isSynthetic));
    }

    /** Whether it is one of the JDK's concrete containers, or a subclass of one. */
    static boolean extendsAContainer(Class<?> type) {
        Class<?> base = Property.foreignBaseOf(type);
        return base == EnumSet.class
                || base == EnumMap.class
                || (!Modifier.isAbstract(base.getModifiers())
                        && base != Object.class
                        && KEPT.stream().anyMatch(base::isAssignableFrom));
    }
}
