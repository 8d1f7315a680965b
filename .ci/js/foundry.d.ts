// What the community's types have to be told about this module.

export {};

declare global {
  interface AssumeHookRan {
    ready: never;
  }

  interface SettingConfig {
    "gridwarden.pairings": Record<string, { address: string; secret: string }>;
  }
}

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      // Missing from this release of the types; their repository has it in this form.
      moveToken: (
        token: TokenDocument.Implementation,
        movement: TokenDocument.MovementOperation,
        operation: object,
        user: User.Implementation,
      ) => void;
    }
  }
}
