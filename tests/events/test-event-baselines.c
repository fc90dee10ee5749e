/* Our fields against those that Microsoft's TraceEvent library read from the same traces. A baseline has a
 * line for the first events of each kind: "EVENT 1,234.567: Provider/Name PID=1; TID=2; ... DataLen=8;
 * Field=value; ". */
#include "tests/events/gb-event-fixture.h"

#define CUT "..."

typedef struct
{
  guint n_events;
  guint n_equal;
  guint n_named; /* numbers for which only TraceEvent has names, or other names */
} Score;

static gboolean
parse_integer (const char *text, guint64 *number)
{
  g_autoptr (GString) bare = g_string_new (text);
  char *end;

  g_string_replace (bare, ",", "", 0);
  *number = g_ascii_strtoull (bare->str, &end, g_str_has_prefix (text, "0x") ? 16 : 10);
  return bare->len > 0 && *end == '\0';
}

/* "21/09/09 14:59:35.79..." */
static gboolean
is_same_date (const char *ours, const char *theirs)
{
  g_autofree char *iso = g_strdelimit (g_strdelimit (g_strdup (theirs), "/", '-'), " ", 'T');

  /* To the second, as TraceEvent takes a SYSTEMTIME's day of the week for part of its fraction. */
  return strlen (ours) > 20 && strncmp (ours + 2, iso, 17) == 0;
}

static gboolean
is_same_text (const char *ours, const char *theirs)
{
  if (g_str_has_suffix (theirs, CUT))
    return g_ascii_strncasecmp (ours, theirs, strlen (theirs) - strlen (CUT)) == 0 ||
           is_same_date (ours, theirs);
  return g_ascii_strcasecmp (ours, theirs) == 0;
}

static void
compare_field (const GbEventField *field, const char *theirs, const char *line, Score *score)
{
  const guint64 ours = (guint64) field->number;
  guint64 number;
  const gboolean is_number = parse_integer (theirs, &number);

  /* TraceEvent shows some unsigned numbers as signed. */
  if ((field->text != NULL && is_same_text (field->text, theirs)) ||
      (is_number && (number == ours || (*theirs == '-' && (guint32) number == ours))))
    score->n_equal++;
  else if (g_ascii_isalpha (*theirs) && (field->text == NULL || ours != 0))
    score->n_named++;
  else
    g_error ("%s is %s (%" G_GUINT64_FORMAT ") in %s", field->name,
             field->text != NULL ? field->text : "a number", ours, line);
}

/* Where TraceEvent shows something other than the payload's value. */
static gboolean
is_rewritten (const GbEventField *field, const char *line)
{
  static const char *const fields[][2] = {
    { "/ImageID PID", "ProcessID" },            /* always 0 */
    { "/EventTrace PID", "LogFileName" },       /* the text, not the pointer */
    { "SystemConfig/NIC", "PhysicalAddr" },     /* signed, and cut short */
    { "-File/Create", "CreateOptions" },        /* without its top byte, the disposition */
    { "SystemConfig/Services", "ProcessName" }, /* the name that it has for the process id */
  };

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if (strcmp (field->name, fields[i][1]) == 0 && strstr (line, fields[i][0]) != NULL)
      return TRUE;
  /* With drive letters. */
  return strcmp (field->name, "FileName") == 0 && field->text != NULL && *field->text == '\\';
}

static char *
find_value (const char *line, const char *name)
{
  g_autofree char *label = g_strdup_printf (" %s=", name);
  const char *start = strstr (line, label);
  const char *end = start != NULL ? strstr (start, "; ") : NULL;

  return end != NULL ? g_strndup (start + strlen (label), end - start - strlen (label)) : NULL;
}

static gint64
find_number (const char *line, const char *name)
{
  g_autofree char *text = find_value (line, name);

  g_assert_nonnull (text);
  return g_ascii_strtoll (text, NULL, 10);
}

/* The first event not yet taken that has the line's time, CPU and size. */
static gboolean
find_event (const GbEventLog *log, const char *line, GHashTable *taken, guint *index)
{
  g_autoptr (GString) time_ms =
    g_string_new_len (line + strlen ("EVENT "), (gssize) strcspn (line + strlen ("EVENT "), ":"));
  const gint64 cpu = find_number (line, "ProceNum");
  const gint64 size = find_number (line, "DataLen");

  g_string_replace (time_ms, ",", "", 0);

  const gint64 time_ns = (gint64) (g_ascii_strtod (time_ms->str, NULL) * GB_NS_PER_MS);

  for (*index = 0; *index < log->events->len; ++*index)
    {
      const GbLoggedEvent *logged = log->events->pdata[*index];

      if (ABS (logged->record.time_ns - time_ns) <= 501 && logged->record.cpu == cpu &&
          (gint64) logged->event.payload_size == size && g_hash_table_add (taken, (gpointer) logged))
        return TRUE;
    }
  return FALSE;
}

static void
compare_line (GbEventLog *log, const char *line, GHashTable *taken, Score *score)
{
  guint index;

  if (!find_event (log, line, taken, &index))
    g_error ("No event is like %s", line);
  gb_event_log_decode (log, index);
  score->n_events++;
  for (guint i = 0; i < log->decoded.fields->len; i++)
    {
      const GbEventField *field = &g_array_index (log->decoded.fields, GbEventField, i);
      g_autofree char *theirs =
        field->depth == 0 ? find_value (strstr (line, "DataLen="), field->name) : NULL;

      if (theirs != NULL && !is_rewritten (field, line))
        compare_field (field, theirs, line, score);
    }
}

static void
compare_trace (const char *name, gboolean uses_own_schemas, guint min_equal)
{
  g_autofree char *stem = g_strconcat ("traces/perfview/", name, ".etl", NULL);
  g_autofree char *trace = gb_test_find_shared (stem);

  if (trace == NULL)
    return;

  g_autofree char *baseline =
    g_strdup_printf ("%.*s.baseline.txt", (int) (strlen (trace) - strlen (".etl")), trace);
  g_autoptr (GbEventLog) log = gb_event_log_new ();
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  g_autofree char *text = NULL;
  Score score = { 0 };

  gb_event_log_read (log, trace);
  if (!uses_own_schemas)
    gb_event_log_forget_schemas (log);
  g_assert_true (g_file_get_contents (baseline, &text, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    if (g_str_has_prefix (lines[i], "EVENT "))
      compare_line (log, lines[i], taken, &score);
  g_test_message ("%s: %u events, %u equal fields, %u named differently", name, score.n_events, score.n_equal,
                  score.n_named);
  g_assert_cmpuint (score.n_equal, >=, min_equal);
}

static void
test_tracelogging (void)
{
  compare_trace ("primitive-types", TRUE, 78);
}

static void
test_built_in (void)
{
  compare_trace ("gcevents", TRUE, 263);
  compare_trace ("net.4.5.2.x64", FALSE, 1700);
}

static void
test_merged (void)
{
  compare_trace ("net.4.5.2.x64", TRUE, 1850);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/events/baselines/tracelogging", test_tracelogging);
  gb_test_add ("/events/baselines/built-in", test_built_in);
  gb_test_add ("/events/baselines/merged", test_merged);
  return gb_test_run ();
}
