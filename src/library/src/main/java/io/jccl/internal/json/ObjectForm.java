package io.jccl.internal.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record or a plain class, as an object of its fields. A record is made by its canonical constructor. A plain class is made by
 * the constructor that fits best, and then has its fields set.
 */
final class ObjectForm implements Form {
    private static final int NO_PROPERTY = -1;

    private final Class<?> type;
    private final List<Property> properties = new ArrayList<>();
    private final Map<String, Integer> indexByName = new HashMap<>();
    private final List<String> unsentFields = new ArrayList<>();
    private final Constructor<?> constructor;

    /** For each of the constructor's parameters, the index of the property that it gets. */
    private final int[] argumentSources;

    private final boolean mayCompareUnsentFields;

    ObjectForm(Class<?> type, Function<Type, DeclaredType> resolver) {
        requireMadeOfOwnFields(type);
        this.type = type;
        List<Field> fields = Property.fieldsOf(type);
        for (Field field : fields) {
            if (field.isSynthetic()) {
                throw new Unmappable("is a " + type.getName()
                        + ", which captures its surroundings; make it a static class or a record");
            } else if (Property.isSent(field)) {
                boolean hidden = fields.stream()
                        .skip(fields.indexOf(field) + 1L)
                        .anyMatch(later -> later.getName().equals(field.getName()));
                properties.add(new Property(field, hidden, resolver.apply(field.getGenericType())));
                indexByName.put(properties.getLast().name, properties.size() - 1);
            } else {
                unsentFields.add(field.getName());
            }
        }
        constructor = bestConstructor();
        argumentSources = sourcesFor(constructor);
        mayCompareUnsentFields = !unsentFields.isEmpty()
                && Stream.of(type.getMethods())
                        .noneMatch(method ->
                                method.getName().equals("equals") && method.getDeclaringClass() == Object.class);
    }

    static Unmappable unsupported(Class<?> foreign) {
        return new Unmappable("is a " + foreign.getTypeName()
                + ", whose state cannot be read; send what it is made from, or make the field transient");
    }

    @Override
    public void write(JsonWriter out, Object value) throws IOException {
        @Nullable Object[] parts = new Object[properties.size()];
        Arrays.setAll(parts, index -> properties.get(index).get(value));
        if (mayCompareUnsentFields && !value.equals(build(parts, new BitSet()))) {
            throw new Unmappable("would not arrive equal without " + unsentFields
                    + "; remove transient or @JsonIgnore there, or leave the field out of equals");
        }
        out.generator.writeStartObject();
        for (int i = 0; i < parts.length; i++) {
            out.generator.writeFieldName(properties.get(i).name);
            out.write(properties.get(i).declared, parts[i]);
        }
        out.generator.writeEndObject();
    }

    @Override
    public Object read(JsonReader in) throws IOException {
        in.expect(in.isInObject(), "an object");
        @Nullable Object[] parts = new Object[properties.size()];
        Arrays.setAll(parts, index -> properties.get(index).zero);
        BitSet missing = new BitSet();
        missing.set(0, parts.length);
        for (; in.parser.currentToken() == JsonToken.FIELD_NAME; in.parser.nextToken()) {
            Integer index = indexByName.get(in.parser.currentName());
            if (index == null) {
                throw new Unmappable("is no field of " + type.getSimpleName());
            }
            in.parser.nextToken();
            parts[index] = in.read(properties.get(index).declared);
            missing.clear(index);
        }
        return build(parts, missing);
    }

    /** A field that is {@code missing} from the JSON keeps what the constructor gives it. */
    private Object build(@Nullable Object[] parts, BitSet missing) {
        @Nullable Object[] arguments = new Object[argumentSources.length];
        Arrays.setAll(
                arguments,
                i -> argumentSources[i] == NO_PROPERTY
                        ? Property.zeroOf(constructor.getParameterTypes()[i])
                        : parts[argumentSources[i]]);
        Object made = Reflection.construct(constructor, arguments);
        for (int i = 0; i < parts.length && !type.isRecord(); i++) {
            if (!missing.get(i)) {
                properties.get(i).set(made, parts[i], !unsentFields.isEmpty());
            }
        }
        return made;
    }

    private static void requireMadeOfOwnFields(Class<?> type) {
        Class<?> base = Property.foreignBaseOf(type);
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new Unmappable("has no tag to name its class, and " + type.getSimpleName() + " is abstract");
        } else if (base == type && type != Object.class) {
            throw unsupported(type);
        }
        for (Class<?> owner = base; owner != null; owner = owner.getSuperclass()) {
            // The transient fields of abstract classes such as AbstractList are only caches,
            // so they do not count as state.
            int stateless = Modifier.STATIC | (Modifier.isAbstract(owner.getModifiers()) ? Modifier.TRANSIENT : 0);
            if (Stream.of(owner.getDeclaredFields()).anyMatch(field -> (field.getModifiers() & stateless) == 0)) {
                throw new Unmappable("is a " + type.getName() + ", which adds "
                        + Property.fieldsOf(type).stream().map(Field::getName).toList()
                        + " to state that cannot be read from " + base.getName()
                        + "; hold that state in a field, and extend nothing");
            }
        }
    }

    /**
     * Prefers the constructor without parameters; then the one with the fewest parameters that match no field; and then
     * the one with the most parameters.
     */
    private Constructor<?> bestConstructor() {
        List<Constructor<?>> candidates = Stream.of(type.getDeclaredConstructors())
                .filter(candidate -> !type.isRecord()
                        || Arrays.equals(
                                candidate.getParameterTypes(),
                                Stream.of(type.getRecordComponents())
                                        .map(RecordComponent::getType)
                                        .toArray()))
                .sorted(Comparator.<Constructor<?>, Boolean>comparing(candidate -> candidate.getParameterCount() > 0)
                        .thenComparingLong(candidate -> IntStream.of(sourcesFor(candidate))
                                .filter(source -> source == NO_PROPERTY)
                                .count())
                        .thenComparingInt(candidate -> -candidate.getParameterCount())
                        .thenComparing(Constructor::toString))
                .toList();
        return candidates.stream()
                .filter(Reflection::tryAccess)
                .findFirst()
                .orElseThrow(() -> Reflection.closed(candidates.getFirst()));
    }

    /** A parameter gets the field of its name, or failing that the first field of its type that is left. */
    private int[] sourcesFor(Constructor<?> candidate) {
        Parameter[] parameters = candidate.getParameters();
        List<Integer> left =
                new ArrayList<>(IntStream.range(0, properties.size()).boxed().toList());
        int[] sources = new int[parameters.length];
        for (int i = 0; i < sources.length; i++) {
            Class<?> wanted = parameters[i].getType();
            String name = type.isRecord() ? type.getRecordComponents()[i].getName() : nameOf(parameters[i]);
            sources[i] = left.stream()
                    .filter(index ->
                            wanted.isAssignableFrom(properties.get(index).field.getType()))
                    .min(Comparator.comparing(
                            index -> !properties.get(index).name.equals(name)))
                    .orElse(NO_PROPERTY);
            left.remove(Integer.valueOf(sources[i]));
        }
        return sources;
    }

    private static String nameOf(Parameter parameter) {
        JsonProperty named = parameter.getAnnotation(JsonProperty.class);
        return named == null ? parameter.getName() : named.value();
    }
}
