<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-idemlab-run">
    <comment>IdemLab run</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="idemlab"/>
    <glob pattern="*.idemrun"/>
  </mime-type>
  <mime-type type="application/x-idemlab-scenario">
    <comment>IdemLab scenario</comment>
    <sub-class-of type="application/toml"/>
    <icon name="idemlab"/>
    <glob pattern="*.idem.toml"/>
  </mime-type>
</mime-info>
