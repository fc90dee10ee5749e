#include "model/trace/gb-folds.h"

#include <glib/gi18n.h>

#include "model/base/gb-text.h"

#define SEPARATOR ";"
#define HEAD_START "[Folded "
#define HEAD_END "]/"
#define LINUX_SCHEDULER                                                                                      \
  "^\\[kernel[^!]*!(entry_SYSCALL.*|do_syscall_.*|x64_sys_call|(do_)?el0.*|invoke_syscall.*|.*futex.*|wake_" \
  "up_q|try_to_wake_up)$"
#define ANY_SCHEDULER                                                                                        \
  "|!(_*schedule|(Ki)?SwapContext|KiSwapThread|KiCommitThreadWait|KiSystemService.*|(Ke|Nt)(WaitForAlert|"   \
  "AlertThread)ByThreadId)$"

static const char *const words[] = {
  GB_FOLD_UNNAMED_TEXT, "recursion", "system",  "scheduler", GB_FOLD_TAGS_TEXT,
  "collapse",           "drop",      "offsets", ""
};

static char *
unescape (const char *text)
{
  char *plain = g_uri_unescape_string (text, NULL);

  return plain != NULL ? plain : g_strdup (text);
}

/* Returns the pattern, or NULL. */
static const char *
split_fold (const char *text, GbFoldKind *kind)
{
  for (*kind = 0; *kind < GB_FOLD_MERGE; ++*kind)
    {
      const gsize length = strlen (words[*kind]);

      if (g_ascii_strncasecmp (text, words[*kind], length) != 0)
        continue;
      if (text[length] == '\0' && *kind != GB_FOLD_COLLAPSE && *kind != GB_FOLD_DROP)
        return NULL;
      if (text[length] == ':' && text[length + 1] != ':' && *kind >= GB_FOLD_COLLAPSE)
        return text + length + 1 + strspn (text + length + 1, " ");
    }
  return text;
}

static void
clear_fold (gpointer fold)
{
  g_free (((GbFold *) fold)->text);
  g_strfreev (((GbFold *) fold)->pieces);
}

GArray *
gb_folds_parse (const char *folds)
{
  g_auto (GStrv) texts = g_strsplit (folds != NULL ? folds : "", SEPARATOR, -1);
  GArray *parsed = g_array_new (FALSE, FALSE, sizeof (GbFold));

  g_array_set_clear_func (parsed, clear_fold);
  for (guint i = 0; texts[i] != NULL && parsed->len < GB_MOST_FOLDS; i++)
    {
      GbFold fold = { 0 };
      const char *pattern = split_fold (g_strstrip (texts[i]), &fold.kind);

      if (pattern != NULL && *pattern == '\0')
        continue;
      fold.text = g_strdup (texts[i]);
      fold.pieces = pattern != NULL ? g_strsplit (pattern, "*", -1) : NULL;
      for (char **piece = fold.pieces; piece != NULL && *piece != NULL; piece++)
        {
          g_autofree char *escaped = *piece;
          g_autofree char *plain = unescape (escaped);

          *piece = g_ascii_strdown (plain, -1);
        }
      g_array_append_val (parsed, fold);
    }
  return parsed;
}

gboolean
gb_folds_have (const char *folds, const char *fold)
{
  g_autoptr (GArray) parsed = gb_folds_parse (folds);

  for (guint i = 0; i < parsed->len; i++)
    if (g_ascii_strcasecmp (g_array_index (parsed, GbFold, i).text, fold) == 0)
      return TRUE;
  return FALSE;
}

void
gb_folds_set (char **folds, const char *fold, gboolean is_on)
{
  g_autoptr (GArray) parsed = gb_folds_parse (*folds);
  g_autoptr (GString) escaped = g_string_new (fold);
  g_autoptr (GString) list = g_string_new (NULL);

  g_string_replace (escaped, SEPARATOR, "%3B", 0);
  g_string_replace (escaped, HEAD_END, "%5D/", 0);
  if (is_on && gb_folds_have (*folds, g_strstrip (escaped->str)))
    return;
  for (guint i = 0; i < parsed->len; i++)
    if (g_ascii_strcasecmp (g_array_index (parsed, GbFold, i).text, escaped->str) != 0)
      g_string_append_printf (list, SEPARATOR "%s", g_array_index (parsed, GbFold, i).text);
  if (is_on)
    g_string_append_printf (list, SEPARATOR "%s", escaped->str);
  gb_text_set (folds, list->len > 1 ? list->str + 1 : NULL);
}

char *
gb_fold_write (GbFoldKind kind, const char *name)
{
  g_autofree char *escaped =
    g_uri_escape_string (name != NULL ? name : "", " !\"#$&'()+,/:<=>?@[\\]^`{|}", TRUE);

  return g_strconcat (words[kind], kind != GB_FOLD_MERGE && name != NULL ? ":" : "", escaped, NULL);
}

char *
gb_fold_describe (const GbFold *fold)
{
  GbFoldKind kind;
  const char *pattern = split_fold (fold->text, &kind);
  g_autofree char *plain = unescape (pattern != NULL ? pattern : "");
  g_autofree char *name = g_utf8_make_valid (plain, -1);

  switch (kind)
    {
    case GB_FOLD_UNNAMED:
      return g_strdup (_ ("Unnamed frames"));
    case GB_FOLD_RECURSION:
      return g_strdup (_ ("Recursion"));
    case GB_FOLD_SYSTEM:
      return g_strdup (_ ("System code"));
    case GB_FOLD_SCHEDULER:
      return g_strdup (_ ("Scheduler"));
    case GB_FOLD_TAGS:
      return g_strdup (_ ("Runs of one tag"));
    case GB_FOLD_COLLAPSE:
      return g_strdup_printf (_ ("Collapse %s"), name);
    case GB_FOLD_DROP:
      return g_strdup_printf (_ ("Drop %s"), name);
    case GB_FOLD_OFFSETS:
      return pattern != NULL ? g_strdup_printf (_ ("Split %s by offset"), name)
                             : g_strdup (_ ("Split by offset"));
    default:
      return g_strdup_printf (_ ("Merge %s"), name);
    }
}

static gboolean
match_pieces (char *const *pieces, const char *text)
{
  if (!g_str_has_prefix (text, *pieces))
    return FALSE;
  text += strlen (*pieces++);
  if (*pieces == NULL)
    return *text == '\0';
  for (; pieces[1] != NULL; text += strlen (*pieces++))
    if ((text = strstr (text, *pieces)) == NULL)
      return FALSE;
  return g_str_has_suffix (text, *pieces);
}

gboolean
gb_fold_matches (const GbFold *fold, const char *frame)
{
  g_autofree char *text = g_ascii_strdown (frame, -1);
  char *bang = strchr (text, '!');

  if (fold->pieces == NULL)
    return TRUE;
  if (bang == NULL || strchr (fold->text, '!') != NULL)
    return match_pieces (fold->pieces, text);
  *bang = '\0';
  return match_pieces (fold->pieces, text) ||
         (fold->kind != GB_FOLD_COLLAPSE && match_pieces (fold->pieces, bang + 1));
}

static gpointer
compile_scheduler (gpointer unused)
{
  return g_regex_new (LINUX_SCHEDULER ANY_SCHEDULER, G_REGEX_RAW, 0, NULL);
}

gboolean
gb_frame_is_scheduler (const char *frame)
{
  static GOnce once = G_ONCE_INIT;

  return g_regex_match (g_once (&once, compile_scheduler, NULL), frame, 0, NULL);
}

char *
gb_folds_prepend_head (const char *folds, const char *path)
{
  return g_strconcat (HEAD_START, folds, HEAD_END, path, NULL);
}

const char *
gb_folds_parse_head (const char *value, char **folds)
{
  const gsize start = strlen (HEAD_START);
  const char *end = g_ascii_strncasecmp (value, HEAD_START, start) == 0 ? strstr (value, HEAD_END) : NULL;

  if (end == NULL)
    return NULL;
  *folds = g_strndup (value + start, end - value - start);
  return end + strlen (HEAD_END);
}
