use crate::common::{check, check_fix};

#[test]
fn only_a_changed_text_matters() {
    check(
        r#"
        Resources:
          Pool:
            Type: AWS::Cognito::UserPool
            Properties:
              MfaConfiguration: ON
                                ^^ warning lost-text: gets the text `true`
              UserPoolName: 12
              UserPoolTags: {a: true, b: 1.0, c: 13.10}
                                                 ^^^^^ warning lost-text: `13.1`
              SmsAuthenticationMessage: 2031-05-04
                                        ^^^^^^^^^^ hint ambiguous-timestamp
          Share:
            Type: AWS::ServiceCatalog::PortfolioShare
            Properties:
              AccountId: 011122233344
                         ^^^^^^^^^^^^ warning lost-text
              PortfolioId: 012345678901
                           ^^^^^^^^^^^^ warning ambiguous-number
              ShareTagOptions: yes
                               ^^^ hint ambiguous-boolean
          Table:
            Type: AWS::DynamoDB::Table
            Properties:
              AttributeDefinitions: [{AttributeType: N}]
                                                     ^ hint ambiguous-boolean
              ProvisionedThroughput: {ReadCapacityUnits: "5"}
        "#,
    );
}

#[test]
fn the_field_reaches_into_conditions_in_either_form() {
    check(
        "
        Resources:
          Db:
            Type: AWS::RDS::DBInstance
            Properties:
              Engine: !If [Old, 13.10, !If [New, 16.10, !Ref 1.10]]
                                ^^^^^ warning lost-text
                                                 ^^^^^ warning lost-text
              DBName:
                Fn::If: [Old, 13.10, {Ref: Name}]
                              ^^^^^ warning lost-text
              Tags: !If [Old, [{Value: 1.50}], []]
                                       ^^^^ warning lost-text
              Domain: !Join [., [a, !If [Old, 1.50, b]]]
                                              ^^^^ warning lost-text
              Timezone: !Sub [x, {A: 1.50}]
                                     ^^^^ warning lost-text
              Iops: !If [Old, 1.50, 2]
        ",
    );
}

#[test]
fn parameters_mappings_conditions_and_outputs() {
    check(
        "
        AWSTemplateFormatVersion: 2010-09-09
                                  ^^^^^^^^^^ hint ambiguous-timestamp
        Parameters:
          Engine: {Type: String, Default: 13.10}
                                          ^^^^^ warning lost-text
          Public: {Type: String, AllowedValues: [Yes, false]}
                                                 ^^^ warning lost-text
          Price: {Type: Number, Default: 0.50, MinValue: 0.10, NoEcho: yes}
                                                                       ^^^ hint ambiguous-boolean
        Mappings:
          Accounts:
            011122233344: {Engine: 5.70}
            ^^^^^^^^^^^^ warning key-changes
                                   ^^^^ warning lost-text
        Conditions:
          IsPublic: !Equals [!Ref Public, Yes]
                                          ^^^ warning lost-text
        Outputs:
          Engine: {Value: 13.10}
                          ^^^^^ warning lost-text
        ",
    );
}

#[test]
fn sam_and_custom_resources() {
    check(
        "
        Globals:
          Function: {Environment: {Variables: {DEBUG: off}}}
                                                      ^^^ warning lost-text
        Resources:
          Job:
            Type: AWS::Serverless::Function
            Properties: {Timeout: 30, Environment: {Variables: {RATE: 0.10}}}
                                                                      ^^^^ warning lost-text
          Seed:
            Type: Custom::Seed
            Properties: {Engine: 13.10, Count: 3}
                                 ^^^^^ warning lost-text
        ",
    );
}

#[test]
fn quoting_text_is_safe() {
    check_fix(
        "AWSTemplateFormatVersion: 2010-09-09\nOutputs: {A: {Value: 13.10}}",
        "AWSTemplateFormatVersion: 2010-09-09\nOutputs: {A: {Value: \"13.10\"}}",
    );
}
