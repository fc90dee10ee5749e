/* Breakpad's text format. Addresses and sizes are in hex, the other numbers in decimal.
 *
 *   MODULE os architecture id name
 *   FILE number path
 *   INLINE_ORIGIN number name
 *   FUNC [m] address size parameter_size name
 *   INLINE depth call_line [call_file] origin (address size)...    of the FUNC above
 *   address size line file                                          of the FUNC above
 *   PUBLIC [m] address parameter_size name
 *
 * The file is read once, and of its functions only those that hold an asked offset are kept.
 */
#include "import/symbols/files/gb-breakpad.h"

#include <glib/gi18n.h>

#include "import/core/gb-line-reader.h"

#define MAX_INLINE_DEPTH 256
#define MAX_ID_DIGITS 40
/* Of a file or an inlined function, which is copied for each offset. A PDB has room for no more. */
#define MAX_DEFINITION_BYTES 65536
#define BLANKS " \t"

typedef struct
{
  guint32 depth;
  guint32 origin;
  guint32 call_line;
  guint32 call_file; /* G_MAXUINT32 if it is not known */
} Inlined;

/* What is known so far of one offset. */
typedef struct
{
  guint32 file;
  GArray *inlined; /* Inlined */
  /* The last record that starts after the previous offset and not after this one. */
  gboolean has_start;
  guint32 start;
  char *public_name; /* NULL if that record is a FUNC */
} Place;

typedef struct
{
  const GbSymbolQuery *query;
  GbModuleSymbols *symbols;
  Place *places;
  GHashTable *files;
  GHashTable *origins;
  guint first_in_function; /* the offsets that the last FUNC holds */
  guint end_in_function;
  guint64 n_steps;
  gboolean is_malformed;
} Parser;

static const char *
take_word (char **rest)
{
  char *word = *rest;
  char *end = word + strcspn (word, BLANKS);

  *rest = end + strspn (end, BLANKS);
  *end = '\0';
  return word;
}

static guint32
parse_number (Parser *parser, const char *word, guint base)
{
  char *end;
  guint64 value = g_ascii_strtoull (word, &end, base);

  parser->is_malformed |= end == word || *end != '\0';
  return MIN (value, G_MAXUINT32);
}

static guint32
take_number (Parser *parser, char **rest, guint base)
{
  return parse_number (parser, take_word (rest), base);
}

/* An "m" says that the linker folded several functions into this one. */
static guint32
take_address (Parser *parser, char **rest)
{
  const char *word = take_word (rest);

  return parse_number (parser, g_str_equal (word, "m") ? take_word (rest) : word, 16);
}

/* The list is the last pair of brackets, if only qualifiers follow it. Others are a part of the name, as in
 * "(anonymous namespace)::f" and "function<void (int)>::operator()". */
static const char *
keep_name (Parser *parser, char *name)
{
  char *at = strrchr (name, ')');

  if (at != NULL && at[1 + strspn (at + 1, "abcdefghijklmnopqrstuvwxyz_64& ")] == '\0')
    {
      for (guint depth = 1; depth > 0 && at > name;)
        {
          at--;
          depth += (*at == ')') - (*at == '(');
        }

      g_autofree char *bare = g_strndup (name, at - name);

      if (at > name && !g_str_has_suffix (bare, "::operator") && !g_str_equal (bare, "operator"))
        return gb_symbol_keep_text (parser->symbols, g_strchomp (bare));
    }
  return gb_symbol_keep_text (parser->symbols, name);
}

static void
note_start (Parser *parser, guint32 address, const char *public_name)
{
  guint index = gb_symbol_query_find (parser->query, address);
  Place *place = &parser->places[index];

  if (!place->has_start || address > place->start || (address == place->start && public_name == NULL))
    {
      place->has_start = TRUE;
      place->start = address;
      g_free (place->public_name);
      place->public_name = g_strdup (public_name);
    }
}

static void
read_function (Parser *parser, char *rest)
{
  guint64 address = take_address (parser, &rest);
  guint32 size = take_number (parser, &rest, 16);

  take_number (parser, &rest, 16);
  note_start (parser, address, NULL);
  parser->first_in_function = gb_symbol_query_find (parser->query, address);
  parser->end_in_function = gb_symbol_query_find (parser->query, address + size);
  if (parser->first_in_function == parser->end_in_function)
    return;

  const char *name = keep_name (parser, rest);

  parser->n_steps += parser->end_in_function - parser->first_in_function;
  for (guint i = parser->first_in_function; i < parser->end_in_function; i++)
    {
      parser->symbols->symbols[i] = (GbSymbol){ .function = name };
      g_clear_pointer (&parser->places[i].inlined, g_array_unref);
    }
}

static void
read_public (Parser *parser, char *rest)
{
  guint32 address = take_address (parser, &rest);

  take_number (parser, &rest, 16);
  note_start (parser, address, rest);
}

/* Takes an address and a size, and gives the offsets of the function that lie there. */
static guint
take_range (Parser *parser, const char *address_word, char **rest, guint *end)
{
  guint64 address = parse_number (parser, address_word, 16);
  guint first = gb_symbol_query_find (parser->query, address);

  *end = gb_symbol_query_find (parser->query, address + take_number (parser, rest, 16));
  *end = MIN (*end, parser->end_in_function);
  first = MAX (first, parser->first_in_function);
  parser->n_steps += MAX (*end, first) - first;
  return first;
}

static void
read_source_line (Parser *parser, const char *address_word, char *rest)
{
  guint end;
  guint first = take_range (parser, address_word, &rest, &end);
  guint32 line = take_number (parser, &rest, 10);
  guint32 file = take_number (parser, &rest, 10);

  for (guint i = first; i < end; i++)
    {
      parser->symbols->symbols[i].line = line;
      parser->places[i].file = file;
    }
}

static void
read_inline (Parser *parser, char *rest)
{
  guint n_words = 0;

  for (const char *at = rest; *at != '\0'; at += strspn (at, BLANKS), n_words++)
    at += strcspn (at, BLANKS);

  Inlined inlined = { .depth = take_number (parser, &rest, 10) };

  inlined.call_line = take_number (parser, &rest, 10);
  /* The older form has no file for the call. */
  inlined.call_file = n_words % 2 == 0 ? take_number (parser, &rest, 10) : G_MAXUINT32;
  inlined.origin = take_number (parser, &rest, 10);
  while (*rest != '\0' && parser->n_steps <= GB_SYMBOL_MAX_STEPS)
    {
      guint end;

      for (guint i = take_range (parser, take_word (&rest), &rest, &end); i < end; i++)
        {
          Place *place = &parser->places[i];

          if (place->inlined == NULL)
            place->inlined = g_array_new (FALSE, FALSE, sizeof inlined);
          if (place->inlined->len < MAX_INLINE_DEPTH)
            g_array_append_val (place->inlined, inlined);
        }
    }
}

static void
read_definition (Parser *parser, GHashTable *table, char *rest)
{
  guint32 number = take_number (parser, &rest, 10);

  g_hash_table_insert (table, GUINT_TO_POINTER (number),
                       g_strndup (rest, strnlen (rest, MAX_DEFINITION_BYTES)));
}

static void
read_record (Parser *parser, char *rest)
{
  const char *kind = take_word (&rest);
  gboolean is_wanted = parser->first_in_function < parser->end_in_function;

  if (*kind != '\0' && kind[strspn (kind, "0123456789abcdefABCDEF")] == '\0')
    {
      if (is_wanted)
        read_source_line (parser, kind, rest);
    }
  else if (g_str_equal (kind, "FUNC"))
    read_function (parser, rest);
  else if (g_str_equal (kind, "PUBLIC"))
    read_public (parser, rest);
  else if (g_str_equal (kind, "INLINE") && is_wanted)
    read_inline (parser, rest);
  else if (g_str_equal (kind, "FILE"))
    read_definition (parser, parser->files, rest);
  else if (g_str_equal (kind, "INLINE_ORIGIN"))
    read_definition (parser, parser->origins, rest);
}

static gboolean
check_module (const GbSymbolQuery *query, char *rest, GError **error)
{
  if (rest == NULL || !g_str_equal (take_word (&rest), "MODULE"))
    return gb_symbol_refuse (error, _ ("not a symbol file"));
  take_word (&rest);
  take_word (&rest);

  const char *word = take_word (&rest);
  g_autofree char *id = g_utf8_make_valid (word, (gssize) strnlen (word, MAX_ID_DIGITS));

  return gb_symbol_query_check_id (query, id, error);
}

static int
compare_depths (gconstpointer a, gconstpointer b)
{
  const Inlined *left = a, *right = b;

  return (left->depth > right->depth) - (left->depth < right->depth);
}

static const char *
join_inlined (Parser *parser, GArray *inlined, GbSymbol *symbol)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_array_sort (inlined, compare_depths);
  for (guint i = 0; i < inlined->len && text->len < GB_SYMBOL_MAX_CHAIN_BYTES; i++)
    {
      guint32 origin = g_array_index (inlined, Inlined, i).origin;
      char *full_name = g_hash_table_lookup (parser->origins, GUINT_TO_POINTER (origin));
      const char *name = full_name != NULL ? keep_name (parser, full_name) : NULL;

      g_string_append (text, i > 0 ? GB_SYMBOL_INLINE_SEPARATOR : "");
      g_string_append (text, name != NULL ? name : "?");
      if (parser->query->function != NULL)
        symbol->call = gb_module_symbols_keep_call (
          parser->symbols,
          (GbInlineCall){
            symbol->call, name != NULL ? name : "?",
            gb_symbol_keep_text (
              parser->symbols,
              g_hash_table_lookup (parser->files,
                                   GUINT_TO_POINTER (g_array_index (inlined, Inlined, i).call_file))),
            g_array_index (inlined, Inlined, i).call_line });
    }
  return gb_symbol_keep_text (parser->symbols, text->str);
}

/* A PUBLIC has no size: it reaches to the next record. */
static void
finish (Parser *parser)
{
  const char *public_name = NULL;

  for (guint i = 0; i < parser->query->n_offsets; i++)
    {
      GbSymbol *symbol = &parser->symbols->symbols[i];
      const Place *place = &parser->places[i];

      if (place->has_start)
        public_name = place->public_name != NULL ? keep_name (parser, place->public_name) : NULL;
      if (symbol->function == NULL)
        symbol->function = public_name;
      if (symbol->line != 0)
        symbol->source_file = gb_symbol_keep_text (
          parser->symbols, g_hash_table_lookup (parser->files, GUINT_TO_POINTER (place->file)));
      if (place->inlined != NULL)
        symbol->inlined = join_inlined (parser, place->inlined, symbol);
    }
}

static gboolean
read_records (Parser *parser, GbLineReader *lines, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gboolean has_module = FALSE;
  guint number = 0;

  for (char *line; (line = gb_line_reader_next (lines, &failure)) != NULL;)
    {
      number++;
      if (gb_line_reader_was_cut (lines))
        return gb_symbol_refuse (error, _ ("a line is longer than 1 MB"));
      if (*g_strchug (line) == '\0')
        continue;
      if (has_module)
        read_record (parser, line);
      else if (!(has_module = check_module (parser->query, line, error)))
        return FALSE;
      if (!gb_symbol_check_steps (parser->n_steps, error))
        return FALSE;
      if (parser->is_malformed)
        {
          g_set_error (error, GB_SYMBOL_ERROR, GB_SYMBOL_ERROR_DAMAGED,
                       _ ("line %u: a number is missing or malformed"), number);
          return FALSE;
        }
    }
  if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  return has_module || check_module (parser->query, NULL, error);
}

gboolean
gb_breakpad_read (const GbFile *file, const GbSymbolQuery *query, GbModuleSymbols *symbols, GError **error)
{
  g_autofree char *path = gb_file_get_path (file);
  g_autoptr (GbLineReader) lines = gb_line_reader_open (path, query->cancellable, error);
  g_autoptr (GHashTable) files = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) origins = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  /* The extra place takes the records past the last offset. */
  g_autofree Place *places = g_new0 (Place, (gsize) query->n_offsets + 1);
  Parser parser = { query, symbols, places, files, origins };
  gboolean is_read = lines != NULL && read_records (&parser, lines, error);

  if (is_read)
    finish (&parser);
  for (gsize i = 0; i <= query->n_offsets; i++)
    {
      g_clear_pointer (&places[i].inlined, g_array_unref);
      g_free (places[i].public_name);
    }
  return is_read;
}
