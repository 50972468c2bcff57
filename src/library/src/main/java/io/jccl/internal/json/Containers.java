package io.jccl.internal.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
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
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JDK's collections, maps and optionals: which class each arrives as, and how it is taken apart and made again. */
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

    /** The class that a container may arrive as in this slot; null if there is none, or it is no container. */
    static @Nullable Class<?> standInFor(Class<?> actual, Slot slot) {
        if (IdentityHashMap.class.isAssignableFrom(actual)) {
            throw new Unmappable("is an IdentityHashMap, and no key arrives as the same object; use a HashMap");
        } else if (KEPT.contains(actual)) {
            return actual;
        } else if (slot.raw == EnumSet.class || slot.raw == EnumMap.class) {
            return slot.raw;
        } else if (!Schema.isForeign(actual) && !hasNothingButItsElements(actual)) {
            return null;
        }
        return CONTRACTS.stream()
                .filter(contract -> contract.isAssignableFrom(actual))
                .findFirst()
                .<Class<?>>map(Containers::usualFor)
                .filter(slot::takes)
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
    static Class<?> unsortedFor(Object sorted, Slot slot) {
        Class<?> unsorted = sorted instanceof Map ? LinkedHashMap.class : LinkedHashSet.class;
        if (sorted instanceof Queue || !slot.takes(unsorted)) {
            throw new Unmappable("has a comparator, which cannot be sent; use the natural order, or "
                    + (sorted instanceof Queue
                            ? "send the elements as a List"
                            : "declare it as a Map or a Set, which arrives in the same order"));
        }
        return unsorted;
    }

    /** The form of a container; null for a class that is sent by its fields. */
    static @Nullable Form formOf(Class<?> type, Schema schema, Map<Type, Slot> bindings) {
        Function<Class<?>, List<Slot>> argumentsOf = generic -> Stream.of(generic.getTypeParameters())
                .map(variable -> schema.resolve(variable, bindings))
                .toList();
        if (!extendsAContainer(type) || !Property.fieldsOf(type).isEmpty()) {
            return null;
        } else if (Map.class.isAssignableFrom(type)) {
            return mapForm(type, schema.slot(Map.Entry.class, argumentsOf.apply(Map.class)));
        } else if (Collection.class.isAssignableFrom(type)) {
            List<Slot> elements = argumentsOf.apply(Iterable.class);
            Supplier<Object> empty = emptyOf(type, elements.getFirst());
            return new SequenceForm(elements, value -> (Iterable<?>) value, parts -> addAll(empty.get(), parts));
        } else if (type == AbstractMap.SimpleEntry.class || type == AbstractMap.SimpleImmutableEntry.class) {
            return new SequenceForm(
                    argumentsOf.apply(Map.Entry.class), Containers::partsOf, parts -> newEntry(type, parts));
        } else if (type == Optional.class) {
            return holderForm(argumentsOf.apply(type).getFirst(), Optional::ofNullable);
        } else if (type == AtomicReference.class) {
            return holderForm(argumentsOf.apply(type).getFirst(), part -> new AtomicReference<@Nullable Object>(part));
        } else if (type == OptionalInt.class) {
            return holderForm(
                    schema.slot(int.class), part -> part == null ? OptionalInt.empty() : OptionalInt.of((int) part));
        } else if (type == OptionalLong.class) {
            return holderForm(
                    schema.slot(long.class),
                    part -> part == null ? OptionalLong.empty() : OptionalLong.of((long) part));
        } else if (type == OptionalDouble.class) {
            return holderForm(
                    schema.slot(double.class),
                    part -> part == null ? OptionalDouble.empty() : OptionalDouble.of((double) part));
        }
        return null;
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
    private static boolean extendsAContainer(Class<?> type) {
        Class<?> base = Property.foreignBaseOf(type);
        return base == EnumSet.class
                || base == EnumMap.class
                || (!Modifier.isAbstract(base.getModifiers())
                        && base != Object.class
                        && KEPT.stream().anyMatch(base::isAssignableFrom));
    }

    private static Form mapForm(Class<?> type, Slot entries) {
        Slot keys = entries.arguments.getFirst();
        Supplier<Object> empty = emptyOf(type, keys);
        return new MapForm(
                keys,
                entries.arguments.getLast(),
                new SequenceForm(
                        List.of(entries), map -> ((Map<?, ?>) map).entrySet(), parts -> putAll(empty.get(), parts)));
    }

    /**
     * The form of a holder such as {@code Optional}: an array of at most one element, so that null and empty can be
     * told apart.
     */
    private static Form holderForm(Slot content, Function<@Nullable Object, Object> wrap) {
        return new SequenceForm(List.of(content), Containers::partsOf, parts -> {
            if (parts.size() > 1) {
                throw new Unmappable("has " + parts.size() + " values in place of one");
            }
            return wrap.apply(parts.isEmpty() ? null : parts.getFirst());
        });
    }

    private static Iterable<?> partsOf(Object holder) {
        return switch (holder) {
            case Map.Entry<?, ?> entry -> Arrays.asList(entry.getKey(), entry.getValue());
            case OptionalInt number -> number.stream().boxed().toList();
            case OptionalLong number -> number.stream().boxed().toList();
            case OptionalDouble number -> number.stream().boxed().toList();
            case AtomicReference<?> reference ->
                Stream.ofNullable(reference.get()).toList();
            default -> ((Optional<?>) holder).stream().toList();
        };
    }

    private static Object newEntry(Class<?> type, List<@Nullable Object> parts) {
        if (parts.size() != 2) {
            throw new Unmappable("has " + parts.size() + " values in place of a key and a value");
        }
        Map.Entry<?, ?> entry =
                new AbstractMap.SimpleEntry<@Nullable Object, @Nullable Object>(parts.getFirst(), parts.getLast());
        return type.isInstance(entry) ? entry : new AbstractMap.SimpleImmutableEntry<>(entry);
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // The enum's class is known only at run time.
    private static Supplier<Object> emptyOf(Class<?> type, Slot elements) {
        if (type == EnumSet.class || type == EnumMap.class) {
            if (!elements.raw.isEnum()) {
                throw new Unmappable("is an " + type.getSimpleName() + " of no declared enum; give its type argument");
            }
            Class constants = elements.raw;
            return type == EnumSet.class ? () -> EnumSet.noneOf(constants) : () -> new EnumMap(constants);
        }
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            Reflection.requireAccess(constructor);
            return () -> Reflection.construct(constructor);
        } catch (NoSuchMethodException none) {
            throw new Unmappable(
                    "is a " + type.getName() + ", which cannot be made empty; give it a constructor without parameters",
                    none);
        }
    }

    @SuppressWarnings("unchecked") // The parts were read for its element type.
    private static Object addAll(Object empty, List<@Nullable Object> parts) {
        ((Collection<@Nullable Object>) empty).addAll(parts);
        return empty;
    }

    @SuppressWarnings("unchecked") // The entries were read for its key and value types.
    private static Object putAll(Object empty, List<@Nullable Object> entries) {
        for (Object part : entries) {
            if (!(part instanceof Map.Entry<?, ?> entry)) {
                throw new Unmappable("has null in place of an entry");
            }
            ((Map<Object, Object>) empty).put(entry.getKey(), entry.getValue());
        }
        return empty;
    }
}
