#include "import/source/gb-source-index.h"

#include <json.h>

#include "import/symbols/gb-symbol-path.h"

#define MOST_URL_BYTES 8192
#define MOST_STEPS 1000
#define MOST_DEPTH 16
#define MOST_FIELDS 10

/* Takes @url. */
static char *
check_url (char *url)
{
  g_autofree char *owned = url;

  return url != NULL && gb_symbol_path_is_url (url) && strlen (url) <= MOST_URL_BYTES &&
             g_utf8_validate (url, -1, NULL)
           ? g_uri_escape_string (
               url, G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%",
               FALSE)
           : NULL;
}

/* The longest pattern wins. One that ends with a star takes any rest, which replaces the address's star. */
char *
gb_source_link_find (const char *json, const char *path)
{
  json_object *root = json_tokener_parse (json);
  json_object *documents = json_object_object_get (root, "documents");
  g_autoptr (GString) url = NULL;
  gsize longest = 0;

  for (struct lh_entry *entry =
         json_object_is_type (documents, json_type_object) ? json_object_get_object (documents)->head : NULL;
       entry != NULL; entry = entry->next)
    {
      const char *pattern = lh_entry_k (entry);
      const gsize length = strlen (pattern) - g_str_has_suffix (pattern, "*");

      if (length < longest || !json_object_is_type (lh_entry_v (entry), json_type_string) ||
          g_ascii_strncasecmp (path, pattern, length) != 0 ||
          (pattern[length] == '\0' && path[length] != '\0'))
        continue;

      g_autofree char *rest = g_strdelimit (g_strdup (path + length), "\\", '/');
      g_autofree char *escaped = g_uri_escape_string (rest, "/", FALSE);

      longest = length;
      url = g_string_assign (url != NULL ? url : g_string_new (NULL),
                             json_object_get_string (lh_entry_v (entry)));
      g_string_replace (url, "*", escaped, 1);
    }
  json_object_put (root);
  return check_url (url != NULL ? g_strdup (url->str) : NULL);
}

typedef struct
{
  GHashTable *variables; /* by their names in lower case */
  guint n_steps;
} Expansion;

static void expand (Expansion *expansion, const char *text, GString *out, guint depth);

static void
expand_variable (Expansion *expansion, const char *name, GString *out, guint depth)
{
  g_autofree char *key = g_ascii_strdown (name, -1);
  const char *value = g_hash_table_lookup (expansion->variables, key);

  expand (expansion, value != NULL ? value : "", out, depth + 1);
}

/* %fnvar%, %fnbksl% or %fnfile%. Returns what follows its argument. */
static const char *
expand_function (Expansion *expansion, const char *name, const char *bracket, GString *out, guint depth)
{
  g_autoptr (GString) value = g_string_new (NULL);
  const char *end = bracket + 1;

  for (guint n_open = 1; *end != '\0' && (n_open += (*end == '(') - (*end == ')')) > 0;)
    end++;

  g_autofree char *argument = g_strndup (bracket + 1, end - bracket - 1);
  const char *last = NULL;

  expand (expansion, argument, value, depth + 1);
  if (g_ascii_strcasecmp (name, "fnvar") == 0)
    expand_variable (expansion, value->str, out, depth);
  else if (g_ascii_strcasecmp (name, "fnfile") == 0)
    last = strrchr (g_strdelimit (value->str, "/", '\\'), '\\');
  if (g_ascii_strcasecmp (name, "fnvar") != 0)
    g_string_append (out, last != NULL ? last + 1 : g_strdelimit (value->str, "/", '\\'));
  return end + (*end != '\0');
}

static void
expand (Expansion *expansion, const char *text, GString *out, guint depth)
{
  expansion->n_steps += depth > MOST_DEPTH ? MOST_STEPS : 0;
  while (*text != '\0' && out->len <= MOST_URL_BYTES && ++expansion->n_steps < MOST_STEPS)
    {
      const char *end = *text == '%' ? strchr (text + 1, '%') : NULL;
      const gsize length = MIN (strcspn (text + 1, "%") + 1, MOST_URL_BYTES + 1);
      g_autofree char *name = end != NULL ? g_strndup (text + 1, length - 1) : NULL;

      if (name == NULL)
        g_string_append_len (out, text, (gssize) length);
      if (name == NULL)
        text += length;
      else if (end[1] == '(' && g_ascii_strncasecmp (name, "fn", 2) == 0)
        text = expand_function (expansion, name, end + 1, out, depth);
      else
        {
          expand_variable (expansion, name, out, depth);
          text = end + 1;
        }
    }
}

/* Sections start with "SRCSRV:". They have NAME=VALUE lines, and then a line for each file, whose fields
 * have stars between them and become var1 to var10. */
char *
gb_source_server_find (const char *stream, const char *path)
{
  g_autoptr (GHashTable) variables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GString) url = g_string_new (NULL);
  Expansion expansion = { variables };
  const gsize path_bytes = strlen (path);
  gboolean lists_files = FALSE;

  for (const char *at = stream; *at != '\0'; at += strspn (at, "\r\n"))
    {
      g_autofree char *line = g_strndup (at, strcspn (at, "\r\n"));
      const char *equals = strchr (line, '=');

      at += strlen (line);
      if (g_str_has_prefix (line, "SRCSRV:"))
        lists_files = strstr (line, "source files") != NULL;
      else if (!lists_files && equals != NULL)
        g_hash_table_insert (variables, g_ascii_strdown (line, equals - line), g_strdup (equals + 1));
      else if (lists_files && g_ascii_strncasecmp (line, path, path_bytes) == 0 && line[path_bytes] == '*')
        {
          g_auto (GStrv) fields = g_strsplit (line, "*", MOST_FIELDS);

          for (guint i = 0; fields[i] != NULL; i++)
            g_hash_table_insert (variables, g_strdup_printf ("var%u", i + 1), g_strdup (fields[i]));
          expand_variable (&expansion, "srcsrvtrg", url, 0);
          return expansion.n_steps < MOST_STEPS ? check_url (g_strdup (url->str)) : NULL;
        }
    }
  return NULL;
}
