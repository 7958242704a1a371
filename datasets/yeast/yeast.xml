<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels">
  <label name="Class1"/>
  <label name="Class2"/>
  <label name="Class3"/>
  <label name="Class4"/>
  <label name="Class5"/>
  <label name="Class6"/>
  <label name="Class7"/>
  <label name="Class8"/>
  <label name="Class9"/>
  <label name="Class10"/>
  <label name="Class11"/>
  <label name="Class12"/>
  <label name="Class13"/>
  <label name="Class14"/>
</labels>
