package io.jccl.internal.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes collections, maps and optionals apart, and makes them again as the class that {@link Containers} has chosen. */
final class ContainerForms {
    private ContainerForms() {}

    /** The form of a container; null for a class that is sent by its fields. */
    static @Nullable Form of(Class<?> type, Schema schema, Map<Type, DeclaredType> bindings) {
        Function<Class<?>, List<DeclaredType>> argumentsOf = generic -> Stream.of(generic.getTypeParameters())
                .map(variable -> schema.resolve(variable, bindings))
                .toList();
        if (!Containers.extendsAContainer(type) || !Property.fieldsOf(type).isEmpty()) {
            return null;
        } else if (Map.class.isAssignableFrom(type)) {
            return mapForm(type, schema.declaredType(Map.Entry.class, argumentsOf.apply(Map.class)));
        } else if (Collection.class.isAssignableFrom(type)) {
            List<DeclaredType> elements = argumentsOf.apply(Iterable.class);
            Supplier<Object> empty = emptyOf(type, elements.getFirst());
            return new SequenceForm(elements, value -> (Iterable<?>) value, parts -> addAll(empty.get(), parts));
        } else if (type == AbstractMap.SimpleEntry.class || type == AbstractMap.SimpleImmutableEntry.class) {
            return new SequenceForm(
                    argumentsOf.apply(Map.Entry.class), ContainerForms::partsOf, parts -> newEntry(type, parts));
        } else if (type == Optional.class) {
            return holderForm(argumentsOf.apply(type).getFirst(), Optional::ofNullable);
        } else if (type == AtomicReference.class) {
            return holderForm(argumentsOf.apply(type).getFirst(), part -> new AtomicReference<@Nullable Object>(part));
        } else if (type == OptionalInt.class) {
            return holderForm(
                    schema.declaredType(int.class),
                    part -> part == null ? OptionalInt.empty() : OptionalInt.of((int) part));
        } else if (type == OptionalLong.class) {
            return holderForm(
                    schema.declaredType(long.class),
                    part -> part == null ? OptionalLong.empty() : OptionalLong.of((long) part));
        } else if (type == OptionalDouble.class) {
            return holderForm(
                    schema.declaredType(double.class),
                    part -> part == null ? OptionalDouble.empty() : OptionalDouble.of((double) part));
        }
        return null;
    }

    private static Form mapForm(Class<?> type, DeclaredType entries) {
        DeclaredType keys = entries.arguments.getFirst();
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
    private static Form holderForm(DeclaredType content, Function<@Nullable Object, Object> wrap) {
        return new SequenceForm(List.of(content), ContainerForms::partsOf, parts -> {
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
    private static Supplier<Object> emptyOf(Class<?> type, DeclaredType elements) {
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
