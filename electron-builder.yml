appId: dev.warren.studio
directories:
  output: release
files:
  - dist
  - '!**/*.map'
# The host runs in a worker and serves files from disk, neither of which is dependable inside an archive.
asar: false
npmRebuild: false
publish: null
icon: renderer/public/icons/icon.png
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
electronFuses:
  runAsNode: false
  # The same fuse governs NODE_EXTRA_CA_CERTS, which attaching over TLS needs. A packaged app ignores nearly all NODE_OPTIONS.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  # Flipping a fuse breaks Electron's own signature, without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true
mac:
  category: public.app-category.developer-tools
  target:
    - target: dmg
      arch: [arm64, x64]
win:
  target: nsis
linux:
  category: Development
  executableName: warren-studio
  maintainer: The Warren project
  target: [AppImage, deb]
