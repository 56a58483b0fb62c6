# shellcheck shell=bash
# Installing Debian's packages, for bootstrap.sh and .ci/run.

is_debian() {
  grep -qsx 'ID=debian' /etc/os-release
}

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

update_package_lists() {
  [[ -n ${package_lists_updated:-} ]] || as_root apt-get update -qq
  package_lists_updated=yes
}

# Installs those that are missing. On other systems it does nothing, and configuring says what is needed.
install_packages() {
  is_debian || return 0
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  echo "Installing ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
