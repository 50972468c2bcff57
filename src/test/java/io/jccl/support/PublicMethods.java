package io.jccl.support;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.reflect.AccessFlag;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The public methods of a jar's package {@code mpi}, each as its class, name and descriptor. */
public final class PublicMethods {
    private final Map<String, ClassModel> classes;
    private final Set<String> withoutInstances;

    /** Of the classes {@code withoutInstances}, only static methods count. */
    public PublicMethods(Path jar, Set<String> withoutInstances) throws Exception {
        try (FileSystem files = FileSystems.newFileSystem(jar)) {
            classes = classesIn(files.getPath("mpi"));
        }
        this.withoutInstances = withoutInstances;
    }

    public Set<String> all() {
        Set<String> all = new TreeSet<>();
        classes.forEach((name, type) -> type.methods().stream()
                .filter(method -> isCallable(type, method))
                .forEach(method -> all.add(name + "." + method.methodName() + method.methodType())));
        return all;
    }

    /** Those that no class in the folder names. */
    public Set<String> uncalledBy(Path folder) throws Exception {
        Set<String> uncalled = all();
        Map<String, ClassModel> programs = classesIn(folder);
        Map<String, ClassModel> known = new HashMap<>(classes);
        known.putAll(programs);
        for (ClassModel program : programs.values()) {
            for (PoolEntry entry : program.constantPool()) {
                if (entry instanceof MemberRefEntry member) {
                    // A call names the class of its receiver, which may have inherited the method.
                    ClassModel type = known.get(member.owner().asInternalName());
                    String method = "." + member.name() + member.type();
                    while (type != null) {
                        uncalled.remove(type.thisClass().asInternalName() + method);
                        type = declares(type, method)
                                ? null
                                : known.get(type.superclass().orElseThrow().asInternalName());
                    }
                }
            }
        }
        return uncalled;
    }

    private static boolean declares(ClassModel type, String method) {
        return type.methods().stream().anyMatch(own -> method.equals("." + own.methodName() + own.methodType()));
    }

    private boolean isCallable(ClassModel type, MethodModel method) {
        return type.flags().has(AccessFlag.PUBLIC)
                && method.flags().has(AccessFlag.PUBLIC)
                && !method.flags().has(AccessFlag.SYNTHETIC)
                && !method.methodName().equalsString("<init>")
                && (method.flags().has(AccessFlag.STATIC)
                        || !withoutInstances.contains(type.thisClass().asInternalName()));
    }

    private static Map<String, ClassModel> classesIn(Path folder) throws Exception {
        Map<String, ClassModel> classes = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                ClassModel type = ClassFile.of().parse(Files.readAllBytes(file));
                classes.put(type.thisClass().asInternalName(), type);
            }
        }
        return classes;
    }
}
