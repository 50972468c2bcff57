# shellcheck shell=bash
# Builds the java command line: the user's arguments merged with the library's.
# shellcheck disable=SC2154,SC2034  # Variables are shared with common.sh and jccl.

# die_for_lack_of THING CURE
die_for_lack_of() {
  $in_checkout || die "found $1; $2."
  die "found $1; $2, or run $root/native-config/setup to install it."
}

# Sets java.
find_java() {
  local jdk
  if is_usable_jdk "${JAVA_HOME:-}"; then
    jdk=$JAVA_HOME
  elif is_usable_jdk "$found_jdk"; then
    jdk=$found_jdk
  else
    jdk=$(find_jdk) || die_for_lack_of "no JDK $jdk_needed or newer" "set JAVA_HOME to one"
  fi
  java=$jdk/bin/java
}

# add_jars JAR...: appends to class_path.
add_jars() {
  local jar
  for jar; do
    [[ -f $jar ]] || $in_checkout || die "$jar is missing; unpack the tarball again."
    [[ -f $jar ]] || die "jccl is not built: $jar is missing. Run $root/mpirun-scripts/quickstart."
    class_path+=${class_path:+:}$jar
  done
}

# The tarball has no record from set-up, so it looks at each launch.
# Sets mpi_jar and jni_dir if the launcher's own Open MPI has Java bindings.
find_site_mpi_jar() {
  local ompi_info dir
  [[ -n $openmpi_version ]] && ompi_info=$(find_ompi_info) || return 1
  dir=$("$ompi_info" --path libdir --parsable 2>/dev/null | sed -n 's/^path:libdir://p')
  [[ -f $dir/mpi.jar && -f $dir/libmpi_java.so ]] || return 1
  mpi_jar=$dir/mpi.jar jni_dir=$dir
}

# Appends the library to class_path, and mpi.jar if the launcher can use it; sets jni_dir in that case.
add_library() {
  jni_dir='' own_modules=$jars/jccl.jar:$jars/lib
  add_jars "$jars/jccl.jar" "$jars"/lib/*.jar
  if ! $in_checkout && find_site_mpi_jar; then
    add_jars "$mpi_jar"
  elif mpi_jar_fits_launcher; then
    add_jars "$mpi_jar"
    jni_dir=$found_jni_dir
  elif [[ -n $launcher && -n $found_jni_dir && -z ${JCCL_MPIRUN:-} ]]; then
    say "leaving out mpi.jar: it is gone, or was made for another MPI than $launcher. Run $root/mpirun-scripts/build."
  fi
}

# add_mpi_package JAR: it goes ahead of the program's own entries, as a fat jar may have the real package mpi in it.
add_mpi_package() {
  local programs=$class_path
  class_path='' jni_dir='' mpi_package=$jars/$1 own_modules=$jars/jccl.jar:$jars/lib
  add_jars "$mpi_package"
  class_path+=${programs:+:}$programs
  add_jars "$jars/jccl.jar" "$jars"/lib/*.jar
}

add_tools() {
  add_jars "$jars/jccl-tools.jar" "$jars"/tools-lib/*.jar
}

# java -jar ignores the class path, so run the jar's main class instead. Sets main_class and adds to options.
read_manifest() {
  local jar=$1 folder manifest line package
  [[ -f $jar ]] || usage_error "-jar: there is no file '$jar'"
  [[ $jar == /* ]] || jar=$PWD/$jar
  folder=$(mktemp -d)
  # A manifest breaks long lines, and continues them after a space.
  manifest=$(cd "$folder" && "${java%/*}/jar" -xf "$jar" META-INF/MANIFEST.MF 2>/dev/null &&
    tr -d '\r' 2>/dev/null <META-INF/MANIFEST.MF) || true
  rm -rf -- "$folder"
  main_class=''
  while read -r line; do
    case ${line,,} in
      'main-class: '*) main_class=${line#*: } ;;
      'add-opens: '*) for package in ${line#*: }; do options+=("--add-opens=$package=ALL-UNNAMED"); done ;;
      'add-exports: '*) for package in ${line#*: }; do options+=("--add-exports=$package=ALL-UNNAMED"); done ;;
    esac
  done <<<"${manifest//$'\n' /}"
  [[ -n $main_class ]] || usage_error "$1 is not a jar with a Main-Class. Name the class: -cp $1 CLASS"
}

# Splits java's arguments into class_path, library_path, the other options, and program_words (the rest).
parse_java_arguments() {
  class_path=${CLASSPATH:-.} library_path='' options=()
  local has_argument_file=false
  while (($#)); do
    case $1 in
      -cp | -classpath | --class-path | -jar)
        (($# > 1)) || usage_error "$1 needs a path after it"
        class_path=${2:-.}
        if [[ $1 == -jar ]]; then
          read_manifest "$2"
          set -- "$main_class" "${@:3}"
          break
        fi
        shift
        ;;
      --class-path=*) class_path=${1#*=} ;;
      -Djava.library.path=*) library_path=${1#*=} ;;
      -m | --module | --module=* | -version | --version) break ;;
      --module-path=*) module_path=${1#*=} ;;
      -p | --module-path)
        (($# > 1)) || usage_error "$1 needs a value after it"
        module_path=$2
        shift
        ;;
      --upgrade-module-path | --add-modules | --limit-modules | --add-exports | --add-opens | \
        --add-reads | --patch-module | --enable-native-access | --source)
        (($# > 1)) || usage_error "$1 needs a value after it"
        options+=("$1" "$2")
        shift
        ;;
      @*)
        if grep -Eqs -- '(^|[[:space:]])(-cp|-classpath|--class-path|-jar)([[:space:]=]|$)' "${1#@}"; then
          say "the class path in $1 replaces jccl's: it must include what 'jccl classpath' prints."
        fi
        has_argument_file=true
        options+=("$1")
        ;;
      -*) options+=("$1") ;;
      *) break ;;
    esac
    shift
  done
  (($#)) || $has_argument_file || usage_error "nothing to run. Example: jccl run -np 4 -- App.java"
  program_words=("$@")
}

# Sets java_command for a rank, from what parse_java_arguments and add_library left.
build_rank_command() {
  if [[ -n $jni_dir ]]; then
    # Setting the property drops the JVM's default, which the program's own JNI code may need.
    : "${library_path:=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib}"
    library_path+=:$jni_dir
  fi
  if [[ -n $module_path ]]; then
    # Of two modules of one name the first counts, which must be the program's own copy, but for package mpi.
    module_path=${mpi_package:+$mpi_package:}$module_path
    options+=(--module-path "$module_path:$own_modules" --add-modules=io.jccl --enable-native-access=io.jccl)
  fi
  java_command=("$java" -cp "$class_path" ${library_path:+"-Djava.library.path=$library_path"}
    --add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED "-XX:CompileCommandFile=$scripts/inlining.txt"
    "${options[@]}" "${program_words[@]}")
}
