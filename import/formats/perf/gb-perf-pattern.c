#include "import/formats/perf/gb-perf-pattern.h"

#include "model/base/gb-range.h"

/* The kernel allows 15 bytes, but perf pads names, and takes longer ones from /proc. */
#define MAX_NAME_BYTES 80
#define MAX_DIGITS 18
#define MAX_SECONDS (G_MAXINT64 / GB_NS_PER_S - 1)

static const char *
read_digits (const char *text, gint64 *number)
{
  gsize count = 0;

  for (*number = 0; g_ascii_isdigit (text[count]); count++)
    {
      if (count == MAX_DIGITS)
        return NULL;
      *number = *number * 10 + (text[count] - '0');
    }
  return count > 0 ? text + count : NULL;
}

static const char *
read_integer (const char *text, gint64 *number)
{
  const char *end = read_digits (text + (*text == '-'), number);

  if (*text == '-')
    *number = -*number;
  return end;
}

/* perf prints 6 decimals, or 9 with --ns. */
static const char *
read_time (const char *text, gint64 *time_ns)
{
  gint64 seconds;
  gint64 fraction;
  const char *point = read_digits (text, &seconds);
  const char *end = point != NULL && *point == '.' ? read_digits (point + 1, &fraction) : NULL;

  if (end == NULL || seconds > MAX_SECONDS || (end != point + 1 + 6 && end != point + 1 + 9))
    return NULL;
  *time_ns = seconds * GB_NS_PER_S + fraction * (end == point + 1 + 6 ? GB_NS_PER_US : 1);
  return end;
}

static const char *
read_word (const char *text, GbPerfSpan *word)
{
  *word = (GbPerfSpan){ text, strcspn (text, " \t") };
  return word->length > 0 ? text + word->length : NULL;
}

static const char *
match_name_and_rest (const char *text, const char *rest_pattern, GbPerfCapture *captures)
{
  gsize max_length = strnlen (text, MAX_NAME_BYTES);

  for (gsize length = 0; length <= max_length; length++)
    {
      const char *end = text[length] == *rest_pattern || text[length] == '\t'
                          ? gb_perf_match (text + length, rest_pattern, captures + 1)
                          : NULL;

      if (end != NULL)
        {
          captures->text = (GbPerfSpan){ text, length };
          return end;
        }
    }
  return NULL;
}

const char *
gb_perf_match (const char *text, const char *pattern, GbPerfCapture *captures)
{
  for (; text != NULL && *pattern != '\0'; pattern++)
    if (*pattern == ' ')
      text = *text == ' ' || *text == '\t' ? gb_perf_skip_blanks (text) : NULL;
    else if (*pattern == '$')
      text = *text == '\0' ? text : NULL;
    else if (*pattern != '%')
      text = *text == *pattern ? text + 1 : NULL;
    else if (*++pattern == 's')
      return match_name_and_rest (text, pattern + 1, captures);
    else if (*pattern == 'd')
      text = read_integer (text, &captures++->number);
    else if (*pattern == 't')
      text = read_time (text, &captures++->number);
    else
      text = read_word (text, &captures++->text);
  return text;
}
