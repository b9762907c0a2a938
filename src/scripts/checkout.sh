# shellcheck shell=bash
# What the scripts share: finding a JDK, and building. The caller sets $root to the checkout.
# Every start of ghist passes through here, so the usual path starts only one process, find.
# It keeps to bash 3.2, which is what macOS has.

: "${root:?}"

fail() {
  printf 'ghist: %s\n' "$1" >&2
  exit 1
}

# Sets $jdk and $jdk_version if the folder is a JDK 25 or later. Asking java would cost a JVM start.
accept_jdk() {
  local line pattern='^JAVA_VERSION="(([0-9]+)[^"]*)"'
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while read -r line || [[ $line ]]; do
    if [[ $line =~ $pattern ]] && ((BASH_REMATCH[2] >= 25)); then
      jdk=$1
      # shellcheck disable=SC2034 # It is for the caller.
      jdk_version=${BASH_REMATCH[1]}
      return 0
    fi
  done <"$1/release"
  return 1
}

# Sets $jdk and $jdk_version, or exits.
find_jdk() {
  local folder
  local -a path
  IFS=: read -ra path <<<"${PATH:-.}"
  for folder in \
    ${JAVA_HOME:+"$JAVA_HOME"} \
    "${path[@]/%//..}" \
    /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* /usr/local/*jdk* \
    {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${SDKMAN_DIR:-${HOME-}/.sdkman}"/candidates/java/* \
    ~/.jdks/* ~/.asdf/installs/java/* ~/.local/share/mise/installs/java/*; do
    accept_jdk "$folder" && return
  done
  # A link or a version manager's shim leads to a folder that only java itself can name.
  folder=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')
  accept_jdk "$folder" ||
    fail 'found no JDK 25 or later; install one, or set JAVA_HOME to its folder'
}

# usage: locked FOLDER COMMAND...
# Runs a command while no other holds the folder. The lock goes with its process, however that ends.
locked() {
  { mkdir -p "$1" && : >>"$1/lock"; } 2>/dev/null || fail "cannot write to $1 to build there"
  {
    if command -v flock >/dev/null; then
      flock 9
    else
      perl -e 'open(my $lock, ">&=", 9) or die $!; flock($lock, 2) or die $!'
    fi
    "${@:2}"
  } 9>>"$1/lock"
}

# usage: build NAME MAVEN_ARGUMENT...
# Sets $lib to target/NAME/lib and $classpath to its jars, built anew if any of $sources changed.
# That is apart from Maven's usual output, so a test run does not disturb it.
# Only the build named spark downloads Spark. The others leave out Smile too, unless given -Psmile.
build() {
  local home=$root/target/$1
  [[ $1 == spark ]] || set -- "$@" -Dghist.noSpark
  lib=$home/lib
  is_fresh || locked "$home" rebuild "$home" "${@:2}"
  printf -v classpath '%s:' "$lib"/*.jar
  classpath=${classpath%:}
}

is_fresh() {
  [[ -e $lib/stamp && -z $(find "${sources[@]:?}" -newer "$lib/stamp" -print -quit) ]]
}

rebuild() {
  local work=$1/work
  # Whoever held the lock may have done the work.
  is_fresh && return
  [[ ! -t 2 ]] || echo 'ghist: building, which is needed only after a change' >&2
  rm -rf "$work"
  mkdir -p "$work/lib"
  # Stamped first, so that an edit during the build brings another.
  : >"$work/lib/stamp"
  if ! (cd "$root" && JAVA_HOME=$jdk ./mvnw --batch-mode --quiet "-Dghist.target=$work" "${@:2}" \
    dependency:copy-dependencies "-DoutputDirectory=$work/lib") </dev/null >"$work/log" 2>&1; then
    cat "$work/log" >&2
    fail 'the build failed'
  fi
  mv "$work"/*.jar "$work/lib"
  # Renaming leaves the jars of a running command as they are.
  [[ ! -e $lib ]] || mv "$lib" "$work/old"
  mv "$work/lib" "$lib"
  rm -rf "$work"
}

# Java takes the encoding of arguments, file names and output from the locale, and falls back to
# ASCII if that is C or not installed. Only a locale that names another encoding is left alone.
use_utf8() {
  case ${LC_ALL:-${LC_CTYPE:-${LANG-}}} in
    *.[Uu][Tt][Ff]*) ;;
    *.*) return ;;
  esac
  case $OSTYPE in
    darwin*) export LC_ALL=en_US.UTF-8 ;;
    *) export LC_ALL=C.UTF-8 ;;
  esac 2>/dev/null
}
