<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-penn-treebank">
    <comment>Penn Treebank file</comment>
    <sub-class-of type="text/plain"/>
    <icon name="espalier"/>
    <glob pattern="*.mrg"/>
  </mime-type>
  <!-- Photoshop has the same ending at the same weight, so the contents decide: text is ours. -->
  <mime-type type="text/x-parsed-corpus">
    <comment>Parsed corpus file</comment>
    <sub-class-of type="text/plain"/>
    <icon name="espalier"/>
    <glob pattern="*.psd"/>
  </mime-type>
</mime-info>
