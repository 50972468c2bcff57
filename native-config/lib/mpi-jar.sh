# shellcheck shell=bash
# Supplies the mpi.jar that matches the installed Open MPI: the site's own, or one compiled from source.
# shellcheck disable=SC2154  # Variables come from common.sh and setup.

# Prints the folder that holds libmpi_java.so, the native half of mpi.jar.
find_jni_dir() {
  local ompi_info dir
  ompi_info=$(find_ompi_info || type -P ompi_info) || return 1
  dir=$("$ompi_info" --path libdir --parsable 2>/dev/null | sed -n 's/^path:libdir://p')
  [[ -f $dir/libmpi_java.so ]] && printf '%s\n' "$dir"
}

# Turns the machine's own apt sources into deb-src ones, so that no system file changes and no mirror is named.
write_private_apt_config() {
  local apt_dir=$1 list='' parts='' file
  mkdir -p "$apt_dir"/{parts,lists/partial,cache}
  eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
  for file in "$list" "$parts"/*.list; do
    [[ ! -r $file ]] || sed -En 's/^[[:space:]]*deb[[:space:]]/deb-src /p' "$file"
  done >"$apt_dir/sources.list"
  for file in "$parts"/*.sources; do
    [[ ! -r $file ]] || sed -E 's/^Types:.*/Types: deb-src/I' "$file" >"$apt_dir/parts/${file##*/}"
  done
  cat >"$apt_dir/apt.conf" <<EOF
Dir::Etc::SourceList "$apt_dir/sources.list";
Dir::Etc::SourceParts "$apt_dir/parts";
Dir::State::Lists "$apt_dir/lists";
Dir::Cache "$apt_dir/cache";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
EOF
}

# download_debian_source PACKAGE: sets tarball.
download_debian_source() {
  local exact apt=(apt-get -q -c "$scratch/apt/apt.conf")
  exact=$(dpkg-query -W -f '${source:Package}=${source:Version}' "$1")
  say "will download the source package $exact and compile mpi.jar from it"
  write_private_apt_config "$scratch/apt"
  (
    cd "$scratch" || exit
    # Third-party repositories often have no sources, which fails the update but does not matter.
    logged "${apt[@]}" update || true
    # A newer Debian revision may have replaced ours; the Open MPI version is checked afterwards.
    logged "${apt[@]}" source --download-only "$exact" || logged "${apt[@]}" source --download-only "${exact%%=*}"
  ) || die_with_log "apt-get could not download $exact. $(tarball_advice)"
  local downloaded=("$scratch"/*.orig.tar.{xz,gz,bz2})
  for tarball in "${downloaded[@]}"; do
    [[ ! -f $tarball ]] || return 0
  done
  die "the source package $exact has no upstream tarball. $(tarball_advice)"
}

tarball_advice() {
  echo "Get Open MPI $openmpi_version's source tarball and run: native-config/setup --openmpi-source TARBALL"
}

# compile_mpi_jar TARBALL OUTPUT
compile_mpi_jar() {
  local tree=$scratch/openmpi version
  mkdir "$tree"
  logged tar -x --force-local -f "$1" -C "$tree" --strip-components=1 --wildcards --no-wildcards-match-slash \
    '*/VERSION' '*/ompi/mpi/java/java/*.java' ||
    die_with_log "could not unpack Open MPI's Java bindings from $1. $(tarball_advice)"
  version=$(sed -En 's/^(major|minor|release)=//p' "$tree/VERSION" | paste -sd .)
  [[ $version == "${openmpi_version%%[a-z]*}" ]] ||
    die "${1##*/} is Open MPI $version, but $launcher is $openmpi_version. $(tarball_advice)"
  logged "$jdk/bin/javac" --release "$jdk_needed" -nowarn -d "$tree/classes" "$tree"/ompi/mpi/java/java/*.java ||
    die_with_log "could not compile mpi.jar from $1"
  logged "$jdk/bin/jar" --create --file "$2" -C "$tree/classes" . || die_with_log "could not write $2"
}

# Sets jni_dir, and leaves mpi.jar in place; or, if this MPI cannot have one, neither.
provide_mpi_jar() {
  local staged=$local_dir/mpi.jar.new package
  jni_dir=$found_jni_dir
  if [[ -z $tarball ]] && mpi_jar_fits_launcher; then
    # Keep naming the installation itself, even if today's launcher is a wrapper around it.
    [[ ! -x $found_launcher ]] || launcher=$found_launcher
    return
  fi

  if [[ -z $openmpi_version ]] || ! jni_dir=$(find_jni_dir); then
    local lack="$launcher is not Open MPI's"
    [[ -z $openmpi_version ]] ||
      lack="Open MPI $openmpi_version ($launcher) has no libmpi_java.so, which its --enable-mpi-java builds"
    [[ -z $tarball ]] || die "cannot build mpi.jar: $lack."
    say "going on without mpi.jar: $lack."
    jni_dir=''
    rm -f -- "$mpi_jar"
    return
  fi

  rm -f -- "$staged"
  if [[ -n $tarball ]]; then
    say "will compile mpi.jar from $tarball"
    compile_mpi_jar "$tarball" "$staged"
  elif [[ -f $jni_dir/mpi.jar ]]; then
    ln -s -- "$jni_dir/mpi.jar" "$staged"
  elif package=$(launcher_package); then
    download_debian_source "$package"
    compile_mpi_jar "$tarball" "$staged"
  else
    die "Missing: mpi.jar. Open MPI $openmpi_version has none in $jni_dir. $(tarball_advice)"
  fi
  # The old record must not outlive the jar that it describes.
  rm -f -- "$record"
  mv -f -- "$staged" "$mpi_jar"
}
