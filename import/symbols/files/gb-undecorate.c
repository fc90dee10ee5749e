/* A C++ symbol is "?", the name, its scopes from the innermost out, "@", and the type. A digit refers back to
 * one of the first ten names, or parameter types; each template's arguments count theirs afresh. Types are
 * parsed because templates hold them, and because a local scope holds the whole symbol of its function. */
#include "import/symbols/files/gb-undecorate.h"

#include "import/symbols/files/gb-undecorate-private.h"

/* These names are made from the class's, or from the result's type. */
typedef enum
{
  NAME_PLAIN,
  NAME_CONSTRUCTOR,
  NAME_DESTRUCTOR,
  NAME_CONVERSION,
} NameKind;

static const char *parse_symbol (Parser *parser, gboolean is_nested);
static const char *parse_template (Parser *parser, NameKind *kind);

static const char *
remember_name (Parser *parser, const char *name)
{
  References *references = &parser->references;

  for (guint i = 0; i < references->n_names; i++)
    if (g_str_equal (references->names[i], name))
      return name;
  if (references->n_names < N_REFERENCES)
    references->names[references->n_names++] = name;
  return name;
}

static const char *
parse_identifier (Parser *parser)
{
  const char *start = parser->at, *end = strchr (start, '@');

  if (g_ascii_isdigit (*start))
    {
      guint index = take (parser) - '0';

      return index < parser->references.n_names ? parser->references.names[index] : fail (parser);
    }
  if (end == NULL || end == start)
    return fail (parser);
  parser->at = end + 1;
  return remember_name (parser, keep (parser, g_strndup (start, end - start)));
}

static const char *
parse_operator (Parser *parser, NameKind *kind)
{
  static const char *const plain[] = { " new", " delete", "=",  ">>", "<<", "!", "==", "!=",  "[]",
                                       "->",   "*",       "++", "--", "-",  "+", "&",  "->*", "/",
                                       "%",    "<",       "<=", ">",  ">=", ",", "()", "~",   "^",
                                       "|",    "&&",      "||", "*=", "+=", "-=" };
  static const char *const extended[] = { "/=", "%=", ">>=", "<<=", "&=", "|=", "^=", " new[]", " delete[]" };
  static const char *const newer[] = { " co_await", "<=>" };
  static const char *const generated[] = {
    "vftable",
    "vbtable",
    "vcall",
    "local static guard",
    "vbase destructor",
    "vector deleting destructor",
    "default constructor closure",
    "scalar deleting destructor",
    "vector constructor iterator",
    "vector destructor iterator",
    "vector vbase constructor iterator",
    "virtual displacement map",
    "eh vector constructor iterator",
    "eh vector destructor iterator",
    "eh vector vbase constructor iterator",
    "copy constructor closure",
    "local vftable",
    "local vftable constructor closure",
    "placement delete closure",
    "placement delete[] closure",
  };

  if (is_at (parser, "01B"))
    {
      char code = take (parser);

      *kind = code == '0' ? NAME_CONSTRUCTOR : code == '1' ? NAME_DESTRUCTOR : NAME_CONVERSION;
      return "";
    }
  if (skip (parser, "__K"))
    return JOIN (parser, "operator \"\"", parse_identifier (parser));
  if (skip (parser, "__"))
    return JOIN (parser, "operator", choose (parser, "LM", newer));
  if (!skip (parser, "_"))
    return JOIN (parser, "operator", choose (parser, "23456789ACDEFGHIJKLMNOPQRSTUVWXYZ", plain));
  if (is_at (parser, "0123456UV"))
    return JOIN (parser, "operator", choose (parser, "0123456UV", extended));
  return JOIN (parser, "`", choose (parser, "789BDEFGHIJKLMNOSTXY", generated), "'");
}

static const char *
parse_own_name (Parser *parser, NameKind *kind)
{
  if (skip (parser, "?$"))
    return parse_template (parser, kind);
  return skip (parser, "?") ? parse_operator (parser, kind) : parse_identifier (parser);
}

static const char *
parse_scope (Parser *parser)
{
  NameKind kind = NAME_PLAIN;

  if (skip (parser, "?$"))
    return remember_name (parser, parse_template (parser, &kind));
  if (!g_str_has_prefix (parser->at, "?A") && skip (parser, "?"))
    {
      const char *block = parse_number (parser);
      const char *function = skip (parser, "?") ? parse_symbol (parser, TRUE) : fail (parser);

      return JOIN (parser, "`", function, "'::`", block, "'");
    }

  const char *name = parse_identifier (parser);

  return g_str_has_prefix (name, "?A") ? "`anonymous namespace'" : name;
}

/* Gives "outer::inner::". */
static const char *
parse_scopes (Parser *parser, const char **innermost)
{
  const char *path = "";

  while (!parser->failed && !skip (parser, "@"))
    {
      const char *scope = parse_scope (parser);

      if (innermost != NULL && *path == '\0')
        *innermost = scope;
      path = JOIN (parser, scope, "::", path);
    }
  return path;
}

const char *
gb_undecorate_class_name (Parser *parser)
{
  const char *name = parse_scope (parser);

  return JOIN (parser, parse_scopes (parser, NULL), name);
}

/* A number, an address, or a pointer to a member with the offsets that it needs. */
static const char *
parse_value (Parser *parser)
{
  char code = take (parser);

  if (code == '0')
    return parse_number (parser);
  if (code == '1' || code == 'E')
    return JOIN (parser, code == '1' ? "&" : "", parse_symbol (parser, TRUE));
  if (code < 'F' || code > 'J')
    return fail (parser);

  const char *list = code >= 'H' ? parse_symbol (parser, TRUE) : parse_number (parser);

  for (int n = code >= 'H' ? code - 'G' : code - 'E'; n > 0; n--)
    list = JOIN (parser, list, ",", parse_number (parser));
  return JOIN (parser, "{", list, "}");
}

static const char *
parse_argument (Parser *parser)
{
  if (skip (parser, "$M")) /* for a parameter that is "auto" */
    {
      gb_undecorate_type (parser);
      return parse_value (parser);
    }
  return !g_str_has_prefix (parser->at, "$$") && skip (parser, "$") ? parse_value (parser)
                                                                    : gb_undecorate_whole_type (parser);
}

static const char *
parse_template (Parser *parser, NameKind *kind)
{
  References outer = parser->references;
  const char *list = "";

  descend (parser);
  parser->references = (References){ 0 };

  const char *name = parse_own_name (parser, kind);

  while (!parser->failed && !skip (parser, "@"))
    {
      gboolean is_empty_pack =
        skip (parser, "$S") || skip (parser, "$$V") || skip (parser, "$$$V") || skip (parser, "$$Z");

      if (!is_empty_pack)
        list = JOIN (parser, list, *list != '\0' ? "," : "", parse_argument (parser));
    }
  parser->references = outer;
  parser->depth--;
  return JOIN (parser, name, "<", list, g_str_has_suffix (list, ">") ? " >" : ">");
}

static const char *
parse_declaration (Parser *parser, gboolean is_nested)
{
  NameKind kind = NAME_PLAIN;
  const char *class_name = "";
  const char *name = parse_own_name (parser, &kind);
  const char *path = parse_scopes (parser, &class_name);
  const char *result = is_nested || kind == NAME_CONVERSION ? gb_undecorate_encoding (parser) : "";

  if (kind == NAME_CONVERSION)
    return JOIN (parser, path, "operator", name, " ", result);
  return JOIN (parser, path, kind == NAME_DESTRUCTOR ? "~" : "", kind != NAME_PLAIN ? class_name : "", name);
}

/* The code that constructs or destroys a global. A static member is given as a whole symbol. */
static const char *
parse_initializer (Parser *parser, gboolean is_nested)
{
  const char *role = take (parser) == 'E' ? "`dynamic initializer for '" : "`dynamic atexit destructor for '";
  gboolean is_member = is_at (parser, "?") && !g_str_has_prefix (parser->at, "?$");
  const char *variable = is_member ? parse_symbol (parser, TRUE) : parse_declaration (parser, FALSE);

  if (is_member)
    skip (parser, "@@");
  if (is_nested)
    gb_undecorate_encoding (parser);
  return JOIN (parser, role, variable, "''");
}

static const char *
parse_symbol (Parser *parser, gboolean is_nested)
{
  const char *name;

  descend (parser);
  if (g_str_has_prefix (parser->at, "??__E") || g_str_has_prefix (parser->at, "??__F"))
    {
      skip (parser, "??__");
      name = parse_initializer (parser, is_nested);
    }
  else
    name = skip (parser, "?") ? parse_declaration (parser, is_nested) : fail (parser);
  parser->depth--;
  return name;
}

/* "_cdecl", "_stdcall@8", "@fastcall@8" and "vectorcall@@8". Precompiled .NET names have parentheses. */
static char *
undecorate_c (const char *symbol, gboolean is_x86)
{
  const char *mark = strrchr (symbol, '@');
  gboolean has_size =
    mark != NULL && mark > symbol + 1 && mark[1] != '\0' && mark[1 + strspn (mark + 1, "0123456789")] == '\0';

  if (has_size && mark[-1] == '@')
    return g_strndup (symbol, mark - 1 - symbol);
  if (!is_x86 || strchr (symbol, '(') != NULL ||
      !((*symbol == '_' && symbol[1] != '\0') || (*symbol == '@' && has_size)))
    return g_strdup (symbol);
  return has_size ? g_strndup (symbol + 1, mark - symbol - 1) : g_strdup (symbol + 1);
}

char *
gb_undecorate (const char *symbol, gboolean is_x86)
{
  if (*symbol != '?')
    return undecorate_c (symbol, is_x86);
  if (g_str_has_prefix (symbol, "??_C@"))
    return g_strdup ("`string'");

  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  Parser parser = { symbol, .texts = texts };
  const char *name = parse_symbol (&parser, FALSE);

  return g_strdup (parser.failed || *name == '\0' ? symbol : name);
}
