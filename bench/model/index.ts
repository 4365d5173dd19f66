export { askJson } from './ask-json.js'
export { requireBackend } from './backend.js'
export {
  chatReplySchema,
  ContextOverflow,
  InvalidOutput,
  type CallOptions,
  type Chat,
  type ChatMessage,
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  type MockReply,
  type MockScript,
  type ToolCall,
  type ToolSpec,
  type Usage,
} from './chat.js'
export { listModels } from './client/model-list.js'
export { connectModel, type ModelOptions } from './connect.js'
export { defaultModelName, defaultRequestTimeout, mockForced, setting } from './environment.js'
export { estimateTokens } from './estimate.js'
export { causeOf, SPENT_AFTER_RETRIES } from './failure.js'
export type { WireCall } from './gateway/call.js'
export type { Gateway, GatewayOptions } from './gateway/gateway.js'
export { openGateway } from './gateway/open.js'
export { hashOfOpening } from './gateway/opening.js'
export { boundedText, jsonSchemaOf } from './json-schema.js'
export { isRecord, jsonValuesIn, withoutThinking } from './json-text.js'
export { withMeter } from './metering/command.js'
export { budgetOption, yesOption } from './metering/flags.js'
export { CommandMeter, type MeteredModel, type ModelConfig } from './metering/command-meter.js'
export { askConsent, needsConsent, unpricedBudget } from './metering/consent.js'
export {
  addSpending,
  chargedCall,
  Meter,
  spendingOf,
  type Amount,
  type CallCost,
  type Spending,
} from './metering/meter.js'
export { CallsStopped } from './metering/stopped.js'
export { mockModel } from './mock.js'
export { inTier, priceOf, type Prices } from './prices.js'
export { jsonPrompt, tagged, type VersionedPrompt } from './prompts.js'
export type { WireMessage, WireRequest } from './protocols/protocol.js'
export { providers, upstreamOf, upstreamsIn, type Upstream } from './providers.js'
