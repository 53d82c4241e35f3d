/** Where Alertmanager sends notifications, and the global settings from which receivers take their defaults. */
import { anyFilled } from '../../builtin/dsl/relations';
import { all, type Check } from '../../builtin/dsl/values';
import {
  ANYTHING,
  type ConfigSchema,
  COUNT,
  type Fields,
  FLAG,
  list,
  map,
  needs,
  notWithFile,
  NUMBER,
  refuse,
  sections,
  struct,
  TEXT,
  TEXT_MAP,
  TEXTS,
  textThat,
  words,
} from '../config-schema';
import { SIGV4, TLS, withClient } from '../prometheus/http-client';
import { DURATION, HTTP_ADVICE, HTTP_URL, isHttpUrl } from '../prometheus/values';

/** Alertmanager prints its own configuration with this word for each secret, and reads that back. */
const SECRET_URL = textThat('an HTTP URL', HTTP_ADVICE, (url) => url === '<secret>' || isHttpUrl(url));

const HOST_PORT = textThat('a host and a port', 'write one such as smtp.example.com:587.', (address) =>
  /^((\[[^\]]*\]|[^:[\]]*):[^:]+)?$/.test(address),
);

export const GLOBAL = struct(
  {
    resolve_timeout: DURATION,
    http_config: withClient({}),
    'smtp_from smtp_hello smtp_auth_username smtp_auth_identity': TEXT,
    'smtp_auth_password smtp_auth_password_file smtp_auth_secret smtp_auth_secret_file': TEXT,
    smtp_smarthost: HOST_PORT,
    'smtp_require_tls smtp_force_implicit_tls': FLAG,
    smtp_tls_config: TLS,
    'slack_api_url mattermost_webhook_url': SECRET_URL,
    'slack_app_url pagerduty_url jira_api_url opsgenie_api_url wechat_api_url victorops_api_url': HTTP_URL,
    'telegram_api_url webex_api_url rocketchat_api_url': HTTP_URL,
    'slack_api_url_file slack_app_token slack_app_token_file mattermost_webhook_url_file': TEXT,
    'opsgenie_api_key opsgenie_api_key_file victorops_api_key victorops_api_key_file': TEXT,
    'wechat_api_secret wechat_api_secret_file wechat_api_corp_id telegram_bot_token telegram_bot_token_file': TEXT,
    'rocketchat_token rocketchat_token_file rocketchat_token_id rocketchat_token_id_file': TEXT,
  },
  notWithFile(`smtp_auth_password smtp_auth_secret slack_api_url slack_app_token mattermost_webhook_url
    opsgenie_api_key victorops_api_key wechat_api_secret telegram_bot_token rocketchat_token rocketchat_token_id`),
);

/** One of these keys is set, or its twin that ends in `_file`: here, or with `prefix` among the global settings. */
function needsOneOf(keys: string, prefix?: string): Check {
  const [first = ''] = words(keys);
  const withFiles = words(keys).flatMap((key) => [key, `${key}_file`]);
  return (config) => {
    const global = prefix ? withFiles.map((key) => config.root.at('global', `${prefix}_${key}`)) : [];
    if (![...withFiles.map((key) => config.get(key)), ...global].every((field) => field.isEmpty)) return;
    const fix = prefix ? `set it, or global.${prefix}_${first}.` : `set ${words(keys).join(' or ')}.`;
    refuse(config.get(first), 'This receiver needs this field, and it is not set.', fix);
  };
}

/** A secret that is given either as text or as a file. */
const secret = (keys: string, prefix?: string): Check => all(needsOneOf(keys, prefix), notWithFile(keys));

function notifier(fields: Fields, ...checks: Check[]): ConfigSchema {
  return struct({ send_resolved: FLAG, http_config: withClient({}), ...fields }, ...checks);
}

const WEBHOOK: Fields = { webhook_url: SECRET_URL, webhook_url_file: TEXT };
const CHAT_FIELDS = list(struct({ 'title value': TEXT, short: FLAG }, needs('title value')));

const SLACK_ACTION = struct(
  {
    'type text url style name value': TEXT,
    confirm: struct({ 'text title ok_text dismiss_text': TEXT }, needs('text')),
  },
  needs('type text'),
  anyFilled('url', 'name'),
);

const MATTERMOST_POST: Fields = {
  'fallback color pretext text author_name author_link author_icon title title_link': TEXT,
  'thumb_url footer footer_icon image_url': TEXT,
  fields: CHAT_FIELDS,
};

const RESPONDER = struct(
  {
    'id name username': TEXT,
    type: textThat('a type of responder', 'use team, teams, user, escalation or schedule.', (type) =>
      /^(teams?|user|escalation|schedule)$/i.test(type),
    ),
  },
  anyFilled('id', 'name', 'username'),
  needs('type'),
);

/** By the start of their keys, which end in `_configs`. */
const NOTIFIERS: Fields = {
  webhook: notifier({ url: SECRET_URL, 'url_file timeout': TEXT, max_alerts: COUNT, payload: ANYTHING }, secret('url')),
  email: struct(
    {
      'to from hello auth_username auth_password auth_password_file auth_secret auth_secret_file auth_identity': TEXT,
      'html text': TEXT,
      smarthost: HOST_PORT,
      headers: TEXT_MAP,
      'send_resolved require_tls force_implicit_tls': FLAG,
      tls_config: TLS,
      threading: struct({ enabled: FLAG, thread_by_date: TEXT }),
    },
    needs('to'),
    needsOneOf('smarthost', 'smtp'),
    needsOneOf('from', 'smtp'),
  ),
  slack: notifier(
    {
      api_url: SECRET_URL,
      app_url: HTTP_URL,
      'api_url_file app_token app_token_file channel username color title title_link pretext text message_text': TEXT,
      'footer fallback callback_id icon_emoji icon_url image_url thumb_url timeout': TEXT,
      'short_fields link_names update_message': FLAG,
      mrkdwn_in: TEXTS,
      fields: CHAT_FIELDS,
      actions: list(SLACK_ACTION),
    },
    secret('api_url app_token', 'slack'),
  ),
  pagerduty: notifier(
    {
      'service_key service_key_file routing_key routing_key_file client client_url description': TEXT,
      'source severity class component group timeout': TEXT,
      url: HTTP_URL,
      details: map(ANYTHING),
      images: list(struct({ 'src alt href': TEXT })),
      links: list(struct({ 'href text': TEXT })),
    },
    secret('routing_key service_key'),
  ),
  opsgenie: notifier(
    {
      'api_key api_key_file message description source entity actions tags note priority': TEXT,
      api_url: HTTP_URL,
      details: TEXT_MAP,
      responders: sections(RESPONDER),
      update_alerts: FLAG,
    },
    secret('api_key', 'opsgenie'),
  ),
  victorops: notifier(
    {
      'api_key api_key_file routing_key message_type state_message entity_display_name monitoring_tool': TEXT,
      api_url: HTTP_URL,
      custom_fields: TEXT_MAP,
    },
    needs('routing_key'),
    secret('api_key', 'victorops'),
  ),
  wechat: notifier(
    {
      'api_secret api_secret_file corp_id message to_user to_party to_tag agent_id message_type': TEXT,
      api_url: HTTP_URL,
    },
    secret('api_secret', 'wechat'),
    needsOneOf('corp_id', 'wechat_api'),
  ),
  pushover: notifier(
    {
      'user_key user_key_file token token_file title message url url_title device sound priority': TEXT,
      'retry expire ttl': TEXT,
      'html monospace': FLAG,
    },
    secret('user_key'),
    secret('token'),
  ),
  sns: notifier(
    {
      'api_url topic_arn phone_number target_arn subject message': TEXT,
      sigv4: SIGV4,
      attributes: TEXT_MAP,
      use_aws_http_client: FLAG,
    },
    anyFilled('topic_arn', 'phone_number', 'target_arn'),
  ),
  telegram: notifier(
    {
      'bot_token bot_token_file chat_id_file message': TEXT,
      api_url: HTTP_URL,
      'chat_id message_thread_id': NUMBER,
      disable_notifications: FLAG,
      parse_mode: textThat('a parse mode', 'use Markdown, MarkdownV2 or HTML.', (mode) =>
        /^(Markdown(V2)?|HTML)?$/.test(mode),
      ),
    },
    secret('bot_token', 'telegram'),
    needsOneOf('chat_id'),
  ),
  webex: notifier({ api_url: HTTP_URL, 'message room_id': TEXT }, needs('room_id http_config')),
  discord: notifier({ ...WEBHOOK, 'content title message username avatar_url': TEXT }, secret('webhook_url')),
  msteams: notifier({ ...WEBHOOK, 'title summary text': TEXT }, secret('webhook_url')),
  msteamsv2: notifier({ ...WEBHOOK, 'title text': TEXT }, secret('webhook_url')),
  jira: notifier(
    {
      api_url: HTTP_URL,
      'api_type project priority issue_type reopen_transition resolve_transition wont_fix_resolution': TEXT,
      'summary description': ANYTHING,
      labels: TEXTS,
      reopen_duration: DURATION,
      fields: map(ANYTHING),
    },
    needs('project issue_type'),
    needsOneOf('api_url', 'jira'),
  ),
  rocketchat: notifier(
    {
      api_url: HTTP_URL,
      'token token_file token_id token_id_file channel color title title_link text': TEXT,
      'emoji icon_url image_url thumb_url': TEXT,
      'short_fields link_names': FLAG,
      'fields actions': list(ANYTHING),
    },
    secret('token', 'rocketchat'),
    secret('token_id', 'rocketchat'),
  ),
  mattermost: notifier(
    {
      ...WEBHOOK,
      ...MATTERMOST_POST,
      'channel username icon_url icon_emoji type': TEXT,
      attachments: list(struct(MATTERMOST_POST)),
      'props priority': map(ANYTHING),
    },
    secret('webhook_url', 'mattermost'),
  ),
  incidentio: notifier(
    { url: HTTP_URL, 'url_file alert_source_token alert_source_token_file timeout': TEXT, max_alerts: COUNT },
    secret('url'),
  ),
};

/** An empty item of these takes all that it needs from the global settings. */
const MAY_BE_EMPTY = ['slack', 'opsgenie', 'wechat', 'rocketchat'];

const CONFIGS = Object.entries(NOTIFIERS).map(([name, config]): [string, ConfigSchema] => [
  `${name}_configs`,
  MAY_BE_EMPTY.includes(name) ? list(config) : sections(config),
]);

export const RECEIVER = struct({ name: TEXT, labels: TEXT_MAP, ...Object.fromEntries(CONFIGS) }, needs('name'));
