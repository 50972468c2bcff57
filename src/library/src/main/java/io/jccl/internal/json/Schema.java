package io.jccl.internal.json;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classes that a codec may make, and their declared types. They are the JDK's plain values and collections, and those that
 * the codec's class names: by its fields, type arguments and {@code permits}, and so on from there. No class is ever loaded by
 * a name in the bytes.
 */
final class Schema {
    private final Map<String, Class<?>> classesByName = new HashMap<>();
    private final Map<List<Object>, DeclaredType> declaredTypes = new ConcurrentHashMap<>();

    Schema(Class<?> root) {
        Deque<Type> pending = new ArrayDeque<>(
                List.of(root, Object.class, Number.class, Comparable.class, List.class, Set.class, Map.class));
        Collections.addAll(
                pending,
                boolean.class,
                byte.class,
                char.class,
                short.class,
                int.class,
                long.class,
                float.class,
                double.class);
        pending.addAll(ScalarForm.classes());
        pending.addAll(Containers.classes());
        Set<Type> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            Type type = pending.pop();
            if (seen.add(type)) {
                pending.addAll(typesNamedBy(type));
                if (type instanceof Class<?> named) {
                    classesByName.put(named.getTypeName(), named);
                }
            }
        }
    }

    /** Whether a class belongs to the JDK or to Jackson, whose fields are never read directly. */
    static boolean isForeign(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null
                || loader.equals(ClassLoader.getPlatformClassLoader())
                || type.getName().startsWith("com.fasterxml.jackson.");
    }

    boolean admits(Class<?> type) {
        return type.equals(classNamed(type.getTypeName()));
    }

    @Nullable
    Class<?> classNamed(String name) {
        int end = name.length();
        while (name.startsWith("[]", end - 2)) {
            end -= 2;
        }
        Class<?> type = classesByName.get(name.substring(0, end));
        for (; type != null && end < name.length(); end += 2) {
            type = type.arrayType();
        }
        return type;
    }

    DeclaredType declaredType(Class<?> raw) {
        return declaredType(raw, List.of());
    }

    /** Equal types share one object, so that a recursive type has finitely many. */
    DeclaredType declaredType(Class<?> raw, List<DeclaredType> arguments) {
        return declaredTypes.computeIfAbsent(List.of(raw, arguments), _ -> new DeclaredType(this, raw, arguments));
    }

    /** A type variable that has no binding stands for its bound. */
    DeclaredType resolve(Type type, Map<Type, DeclaredType> bindings) {
        return switch (type) {
            case ParameterizedType generic ->
                declaredType(
                        erasure(generic),
                        Stream.of(generic.getActualTypeArguments())
                                .map(argument -> resolve(argument, bindings))
                                .toList());
            case GenericArrayType array ->
                declaredType(erasure(array), List.of(resolve(array.getGenericComponentType(), bindings)));
            case WildcardType wildcard -> resolve(wildcard.getUpperBounds()[0], bindings);
            default -> bindings.getOrDefault(type, declaredType(erasure(type)));
        };
    }

    /**
     * Binds the type variables of a class's supertypes to the type arguments that it gives them, unless they are bound
     * already.
     */
    void bindSupertypes(Class<?> type, Map<Type, DeclaredType> bindings) {
        for (Type supertype : supertypes(type)) {
            DeclaredType resolved = resolve(supertype, bindings);
            for (int i = 0; i < resolved.arguments.size(); i++) {
                bindings.putIfAbsent(resolved.raw.getTypeParameters()[i], resolved.arguments.get(i));
            }
            bindSupertypes(resolved.raw, bindings);
        }
    }

    private static List<Type> typesNamedBy(Type type) {
        return switch (type) {
            case ParameterizedType generic ->
                Stream.concat(Stream.of(generic.getRawType()), Stream.of(generic.getActualTypeArguments()))
                        .toList();
            case GenericArrayType array -> List.of(array.getGenericComponentType());
            case WildcardType wildcard ->
                Stream.concat(Stream.of(wildcard.getUpperBounds()), Stream.of(wildcard.getLowerBounds()))
                        .toList();
            case TypeVariable<?> variable -> List.of(variable.getBounds());
            case Class<?> array when array.isArray() -> List.of(array.componentType());
            case Class<?> own when !isForeign(own) && !own.isEnum() -> typesNamedByOwn(own);
            default -> List.of();
        };
    }

    private static List<Type> typesNamedByOwn(Class<?> own) {
        List<Type> named = new ArrayList<>();
        if (own.isSealed()) {
            Collections.addAll(named, own.getPermittedSubclasses());
        }
        Property.fieldsOf(own).stream().filter(Property::isSent).forEach(field -> named.add(field.getGenericType()));
        // A supertype's type arguments are allowed in a value. The supertype itself and its other subclasses are not.
        for (Class<?> heir = own; heir != null; heir = heir.getSuperclass()) {
            for (Type supertype : supertypes(heir)) {
                if (supertype instanceof ParameterizedType generic) {
                    Collections.addAll(named, generic.getActualTypeArguments());
                }
            }
        }
        return named;
    }

    private static List<Type> supertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .toList();
    }

    private static Class<?> erasure(Type type) {
        return switch (type) {
            case ParameterizedType generic -> erasure(generic.getRawType());
            case GenericArrayType array ->
                erasure(array.getGenericComponentType()).arrayType();
            case TypeVariable<?> variable -> erasure(variable.getBounds()[0]);
            default -> (Class<?>) type;
        };
    }
}
