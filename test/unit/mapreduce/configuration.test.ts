// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Hadoop's variables look like placeholders
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Configuration, readConfiguration } from 'hadoop-seqfile/mapreduce';
import { expect, test } from 'vitest';
import { fault, scratchDirectory } from '../support/files.js';

function readXml(xml: string | Uint8Array) {
  const path = join(scratchDirectory(), 'site.xml');
  writeFileSync(path, xml);
  return readConfiguration(path);
}

test('later layers win, and old names stand for new ones', () => {
  const config = new Configuration({ 'mapreduce.job.reduces': 2, a: true }, undefined, {
    'mapred.reduce.tasks': 3,
    a: undefined,
  });
  expect(config.toRecord()).toEqual({ 'mapreduce.job.reduces': '3', a: 'true' });
  expect(config.getNumber('mapred.reduce.tasks')).toBe(3);
  expect(config.get('constructor')).toBeUndefined();
});

test('numbers and booleans are checked', () => {
  const config = new Configuration({ hex: ' 0x10 ', yes: 'TRUE', size: '12k', empty: '' });
  expect([config.getNumber('hex'), config.getBoolean('yes'), config.getNumber('unset')]).toEqual([16, true, undefined]);
  for (const name of ['size', 'empty']) {
    expect(() => config.getNumber(name)).toThrow(expect.objectContaining(fault('INVALID_OPTION')));
    expect(() => config.getBoolean(name)).toThrow(expect.objectContaining(fault('INVALID_OPTION')));
  }
});

test('variables expand, and a cycle is refused', () => {
  const config = new Configuration({
    a: '${b}/${unset}/${env.SEQFILE_UNSET:-x}/${${name}}',
    b: '${c}$&',
    c: 1,
    name: 'c',
    path: '${env.PATH}',
    loop: 'x${loop}${loop}${loop}',
  });
  expect(config.get('a')).toBe('1$&/${unset}/x/1');
  expect(config.get('path')).toBe(process.env.PATH);
  expect(() => config.get('loop')).toThrow(expect.objectContaining(fault('INVALID_OPTION')));
});

test("Hadoop's XML is read", async () => {
  const properties = await readXml(`<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?>
    <configuration><!-- note -->
      <property><name> a </name><value> &#9;&lt;<![CDATA[&]]></value><final>true</final></property>
      <property><name>a</name><value>too late</value></property>
      <property name="b" value="007"/>
      <property><name>c</name><value/></property>
    </configuration>`);
  expect(properties).toEqual({ a: ' \t<&', b: '007' });
});

test.each([
  '<configuration><property></configuration>',
  '<beans/>',
  '<configuration><xi:include href="other.xml"/></configuration>',
  '<!DOCTYPE c [<!ENTITY e SYSTEM "other.xml">]><configuration>&e;</configuration>',
])('%s is refused', async (xml) => {
  await expect(readXml(xml)).rejects.toMatchObject(fault('INVALID_OPTION'));
});

test.each(['utf-8', 'utf-16le', 'utf-16be'])('a file in %s with a byte order mark is read', async (encoding) => {
  const xml = '\ufeff<?xml version="1.0"?><configuration><property name="a" value="序"/></configuration>';
  const bytes = Buffer.from(xml, encoding === 'utf-8' ? encoding : 'utf-16le');
  expect(await readXml(encoding === 'utf-16be' ? bytes.swap16() : bytes)).toEqual({ a: '序' });
});
