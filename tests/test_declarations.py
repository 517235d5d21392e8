"""Telling declarations from uses."""

import pytest

from codesearch_drift.core.declarations import declared


@pytest.mark.parametrize(
    "line",
    [
        "export default async function* name<T>(",
        "export const name = (a) => a",
        "  name(a: string): void {",
        "  name: async (a) => {",
        "exports.name = function () {",
        "    async def name(self):",
        "class name(Base):",
        "name: int = 3",
        "func (s *Server) name(ctx context.Context) error {",
        "type name struct {",
        "pub(crate) const fn name() -> u8 {",
        "pub struct name;",
        "macro_rules! name {",
        "#define name(a) (a)",
        "struct name {",
        "static inline void *name(size_t size,",
        "int name(void)",
        "} name;",
        "    public static <T> List<T> name(T item) {",
        "public final class name extends Base {",
    ],
)
def test_a_declaration(line):
    assert declared(line) == ("name", False)


@pytest.mark.parametrize(
    "line",
    [
        "import { name } from 'a'",
        "  type name,",
        "  return name(a) {",
        "  if (name(a)) {",
        "name('a test', () => {",
        "\tstruct name *p;",
        "extern int name(void);",
        "  const server = await name()",
        "// function name(",
        "the function name is long",
    ],
)
def test_a_use(line):
    assert declared(line) != ("name", False)
